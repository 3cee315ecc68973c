import { strToU8, zipSync } from 'fflate';

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** An XLSX file. A cell is text, a number, a boolean, `[number, format]`, or `{ xml }` with the cell's own markup. */
export function workbook(sheets: { rows: any[][]; hidden?: boolean }[], { date1904 = false } = {}) {
  const [strings, formats] = [[], []];
  const cell = (value, reference) => {
    if (value === undefined) return '';
    if (value.xml) return `<c r="${reference}" ${value.xml}</c>`;
    if (typeof value === 'string') return `<c r="${reference}" t="s"><v>${strings.push(value) - 1}</v></c>`;
    if (typeof value === 'boolean') return `<c r="${reference}" t="b"><v>${Number(value)}</v></c>`;
    const [number, format] = [value].flat();
    return `<c r="${reference}" s="${format ? formats.push(format) : 0}"><v>${number.toPrecision(17)}</v></c>`;
  };
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, `${String.fromCharCode(65 + column)}${index + 1}`)).join('')}</row>`;
  const each = (list, write) => list.map(write).join('');
  const parts = {
    ...Object.fromEntries(
      sheets.map(({ rows }, n) => [
        `xl/worksheets/s${n}.xml`,
        `<worksheet><sheetData>${each(rows, row)}</sheetData></worksheet>`,
      ]),
    ),
    'xl/workbook.xml': `<workbook xmlns:r="${RELATION}"><workbookPr date1904="${Number(date1904)}"/><sheets>${each(sheets, ({ hidden }, n) => `<sheet name="S${n}" r:id="r${n}"${hidden ? ' state="hidden"' : ''}/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each(sheets, (_, n) => `<Relationship Id="r${n}" Type="${RELATION}/worksheet" Target="worksheets/s${n}.xml"/>`)}${each(['sharedStrings', 'styles'], (name) => `<Relationship Id="${name}" Type="${RELATION}/${name}" Target="/xl/${name}.xml"/>`)}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${each(strings, (text) => `<si><t>${escaped(text)}</t></si>`)}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${each(formats, (code, n) => `<numFmt numFmtId="${164 + n}" formatCode="${escaped(code)}"/>`)}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>${each(formats, (_, n) => `<xf numFmtId="${164 + n}"/>`)}</cellXfs></styleSheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml as string)])));
}
