import { finished } from 'node:stream/promises';
import { type Options, parse } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { UserError } from '../../errors.ts';
import { isSummaryLabel } from './summary-rows.ts';
import { HEADER_ROWS, type ReadOptions, type Row, type Table } from './table.ts';
import { countLineBreaks } from './text.ts';

const DELIMITERS = ['\t', ',', ';', '|', '~', '^'];
const MAX_ROW_CHARACTERS = 2_000_000;
const ROWS_LIKE_THE_LAST = 20;

/** A quote inside a value, as in `12" pizza`, is text. */
const DIALECT: Options = { relax_quotes: true, relax_column_count: true, record_delimiter: ['\n', '\r\n', '\r'] };

/** `head` is the start of `text`. */
export function readDelimited(text: AsyncIterable<string>, head: string, options: ReadOptions): Table {
  const delimiter = delimiterOf(head, options);
  const table: Table = { batches: batches() };

  async function* batches(): AsyncGenerator<Row[]> {
    // Trimming is slow, and is needed here only where a space comes before an opening quote.
    const parser = parse({ ...DIALECT, delimiter, ltrim: head.includes(`${delimiter} "`) });
    const records: string[][] = [];
    parser.on('data', (record) => records.push(record));
    const ending = finished(parser).then(
      () => undefined,
      (error: Error) => error,
    );
    let [line, sinceLastRow, lastChunk] = [1, 0, ''];
    let recent: Row[] = [];
    const takeRows = (): Row[] =>
      records.splice(0).map((cells) => {
        const row = { line, cells };
        line += unfinished === undefined ? 1 + linesWithin(row, delimiter) : 1;
        return row;
      });

    // Until the first quote, as in most inventory files, splitting gives the same rows in half the time.
    let unfinished: string | undefined = '';
    async function read(chunk: string): Promise<void> {
      const rest = (unfinished ?? '') + chunk;
      if (unfinished === undefined || rest.includes('"') || /\r[^\n]/.test(rest)) {
        unfinished = undefined;
        return new Promise((resolve) => parser.write(rest, () => resolve()));
      }
      const lines = rest.replaceAll('\r\n', '\n').split('\n');
      unfinished = lines.pop();
      for (const each of lines) records.push(each.split(delimiter));
    }

    for await (const chunk of text) {
      lastChunk = chunk || lastChunk;
      // DOS programs end a file with Ctrl-Z.
      await read(chunk.replaceAll('\x1a', '\n'));
      const rows = takeRows();
      sinceLastRow = rows.length > 0 ? 0 : sinceLastRow + chunk.length;
      if (sinceLastRow > MAX_ROW_CHARACTERS) {
        throw new UserError(`Line ${line} is longer than 2 MB, or has a quote that is never closed.`);
      }
      recent = [...recent, ...rows.slice(-ROWS_LIKE_THE_LAST)].slice(-ROWS_LIKE_THE_LAST);
      yield rows;
    }
    parser.end(unfinished);
    const fault = await ending;
    const rows = takeRows();
    const last = rows.at(-1);
    if (fault) {
      table.truncation = `Line ${line} opens a quote that is never closed, so the rest of the file cannot be read.`;
    } else if (last && !/[\r\n]$/.test(lastChunk) && (table.truncation || isCutShort(last, recent))) {
      table.truncation ??= `The file seems to be cut short: it stops in the middle of line ${last.line}.`;
      rows.pop();
    }
    yield rows;
  }
  return table;
}

/** The one that gives the most known headers, or else the most rows of one width. */
function delimiterOf(head: string, { countHeaders }: ReadOptions): string {
  const stated = /^"?sep=(.)"?[\r\n]/.exec(head)?.[1];
  if (stated) return stated;
  const scores = DELIMITERS.map((delimiter) => {
    const rows = parseText(head, { ...DIALECT, delimiter, to: HEADER_ROWS, skip_records_with_error: true });
    const widths = rows.map((row) => row.length).filter((width) => width > 1);
    const alike = widths.map((width) => widths.filter((other) => other === width).length);
    const known = rows.filter((row) => row.length > 1).map(countHeaders);
    return Math.max(0, ...known) * (HEADER_ROWS + 1) + Math.max(0, ...alike);
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] as string;
}

/** A stray quote at the start of a value takes in the rows below it, as far as the next quote. */
function linesWithin({ line, cells }: Row, delimiter: string): number {
  let count = 0;
  for (const cell of cells as string[]) {
    const breaks = countLineBreaks(cell);
    count += breaks;
    if (breaks === 0 || cells.length < 3) continue;
    const widths = cell.split('\n').map((text) => text.split(delimiter).length);
    const joined = (widths[0] as number) + (widths.at(-1) as number) - 1;
    const isProse = cell.includes(`${delimiter} `) && !cell.includes(`${delimiter}${delimiter}`) && delimiter !== '\t';
    if (!isProse && joined >= cells.length && widths.slice(1, -1).every((width) => width >= cells.length)) {
      throw new UserError(
        `Line ${line} opens a quote that only closes on line ${line + count}, and takes in the rows between. ` +
          'Remove that quote, or put the whole value in quotes and double the ones inside it.',
      );
    }
  }
  return count;
}

/** Whether a last row with no line break lacks cells, or the decimals and currency, that all rows before it have. */
function isCutShort({ cells }: Row, before: Row[]): boolean {
  const others = before.map((row) => row.cells).filter((row) => row.filter(Boolean).length > 1);
  if (others.length === 0 || !cells.join('').trim() || !/^[\p{L}\p{N}]/u.test(cells[0] || '0')) return false;
  if (cells.some((cell) => isSummaryLabel(cell, false))) return false;
  if (others.every((row) => row.length > cells.length)) return true;
  const ending = (row: Row['cells']): string => (row.at(-1) ?? '').replace(/^\D*\d+/, '').replace(/\d/g, '0');
  const [usual = '', ...unusual] = new Set(others.slice(1).map(ending));
  const isUniform = others.length > 5 && unusual.length === 0 && /^[.,]0/.test(usual);
  return isUniform && usual !== ending(cells) && usual.startsWith(ending(cells));
}
