import { UserError } from '../../errors.ts';
import { HEADER_ROWS, MAX_COLUMNS, peek, type ReadOptions, type Row, type Table, TOO_MANY_COLUMNS } from './table.ts';
import { RichText, readWorkbook, type Workbook, walk } from './xlsx-parts.ts';
import type { Zip } from './zip.ts';

const DAY_SECONDS = 86_400;
/** The first day past the year 9999. */
const END_OF_DATES = 2_958_466;

/** Reads the visible sheet that has the most headers we know, so that a cover or another kind's sheet does no harm. */
export async function readXlsx(zip: Zip, { countHeaders }: ReadOptions): Promise<Table> {
  const workbook = await readWorkbook(zip);
  const found: { part: string; known: number; header: string }[] = [];
  for (const part of workbook.sheets) {
    const batches = rowsOf(zip, part, workbook);
    const { head } = await peek(batches, (some) => some.flat().length >= HEADER_ROWS);
    await batches.return(undefined);
    const rows = head.flat().slice(0, HEADER_ROWS);
    const scores = rows.map((row) => countHeaders(row.cells));
    const known = Math.max(...scores);
    if (rows.length > 1) found.push({ part, known, header: String(rows[scores.indexOf(known)]?.cells) });
  }
  const [best, ...others] = found.sort((a, b) => b.known - a.known);
  if (!best) throw new UserError('The workbook has no sheet with a header and rows below it.');
  const parts = [best, ...others.filter(({ header }) => header === best.header)];
  if (parts.length > 1) {
    throw new UserError(`The workbook has ${parts.length} sheets with the same columns. Hide all but the one to load.`);
  }
  return { batches: rowsOf(zip, best.part, workbook), storesNumbers: true };
}

async function* rowsOf(zip: Zip, part: string, workbook: Workbook): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const inline = new RichText();
  const writers = workbook.formats.map((format) => numberWriter(format, workbook.epoch));
  const showsCents = workbook.formats.map((format) => /^[^;%]*0\.00(?![0#?%E])/.test(format));
  let row: Row = { line: 0, cells: [] };
  let cell: Record<string, string> = {};
  let column = -1;
  let value: string | undefined;
  let formula: string | undefined;

  function cellText(): string {
    if (cell.t === 'inlineStr') return inline.take();
    // A formula that was never worked out must not pass for an empty cell.
    if (!value) return formula !== undefined && cell.t !== 'str' ? `=${formula}` : '';
    if (cell.t === 's') return workbook.strings[Number(value)] ?? '';
    if (cell.t === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    if (cell.t && cell.t !== 'n') return value;
    const style = Number(cell.s ?? 0);
    // A price worked out as cost times markup is the one that the grocer sees. One that was typed is never rounded.
    const isRounded = formula !== undefined && showsCents[style];
    const number = isRounded ? Math.round(Number(plainNumber(Number(value) * 100))) / 100 : Number(value);
    return (writers[style] ?? plainNumber)(number);
  }

  const elements = walk(zip.read(part), {
    open(name, attributes) {
      if (name === 'row') [row, column] = [{ line: Number(attributes.r ?? row.line + 1), cells: [] }, -1];
      else if (name === 'c') {
        [cell, value, formula] = [attributes, undefined, undefined];
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else inline.open(name);
    },
    close(name, text) {
      if (name === 'v') value = text;
      else if (name === 'f') formula = text;
      else if (name === 'c') {
        const content = cellText();
        if (content === '') return;
        if (column >= MAX_COLUMNS) throw new UserError(TOO_MANY_COLUMNS);
        while (row.cells.length < column) row.cells.push('');
        row.cells[column] = content;
      } else if (name !== 'row') inline.close(name, text);
      else if (row.cells.length > 0) rows.push(row);
    },
  });
  for await (const _ of elements) yield rows.splice(0);
}

/** `C7` is column 2. */
function columnOf(reference: string): number {
  return [...reference.replace(/\d+$/, '')].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0) - 1;
}

/** Excel shows 15 digits, and so 2.49 for the 2.4899999999999998 that it stores. */
function plainNumber(value: number): string {
  return String(Number(value.toPrecision(15)));
}

/** Keeps what a number's format says of its meaning: a date, leading zeros, a percentage or a currency. */
function numberWriter(format: string, epoch: number): (value: number) => string {
  const [positive = ''] = format.split(';');
  const pattern = positive.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '');
  if (/[dy]|mmm/i.test(pattern)) {
    return (value) => {
      if (!(value >= 0 && value < END_OF_DATES)) return plainNumber(value);
      return new Date(epoch + Math.round(value * DAY_SECONDS) * 1000).toISOString().replace(/(T00:00:00)?\.000Z/, '');
    };
  }
  if (/^0{2,14}$/.test(pattern)) return (value) => plainNumber(value).padStart(pattern.length, '0');
  if (pattern.includes('%')) return (value) => `${plainNumber(value * 100)}%`;
  const symbols = positive.replace(/\[\$([^\]-]*)[^\]]*\]/g, '"$1"').replace(/_./g, '');
  const currency = /\p{Sc}|(?<=" ?)[A-Z]{3}(?= ?")/u.exec(symbols)?.[0];
  return currency ? (value) => `${plainNumber(value)} ${currency}` : plainNumber;
}
