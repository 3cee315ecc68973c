import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UserError } from '../errors.ts';

/*
 * A backup is gzipped lines of JSON, the same for both databases: a header, then batches of rows with each table after
 * those that it refers to, then a trailer. Gzip's checksum shows damage, and the trailer shows that nothing is missing.
 */

export const FORMAT = 'ucp-grocer backup';

export interface Header {
  format: typeof FORMAT;
  release: string;
  taken_at: string;
  /** Those that had been applied, and so the shape of the rows. */
  migrations: string[];
}

export interface Batch {
  table: string;
  columns: string[];
  rows: Cell[][];
}

export interface Trailer {
  total_rows: number;
}

type Cell = string | number | null | { base64: string };

export function toCell(value: unknown): Cell {
  return Buffer.isBuffer(value) ? { base64: value.toString('base64') } : (value as Cell);
}

export function fromCell(cell: Cell): unknown {
  return typeof cell === 'object' && cell !== null ? Buffer.from(cell.base64, 'base64') : cell;
}

export function toLine(record: Header | Batch | Trailer): string {
  return `${JSON.stringify(record)}\n`;
}

export interface OpenBackup {
  header: Header;
  /** Throws, at the latest after the last batch, unless the backup is whole. */
  batches: AsyncIterable<Batch>;
}

export async function openBackup(input: Readable): Promise<OpenBackup> {
  const records = recordsOf(input);
  const header = (await records.next()).value as Header | undefined;
  if (header?.format !== FORMAT) throw damaged('it has no header');
  return { header, batches: batchesOf(records as AsyncIterable<Batch | Trailer>) };
}

async function* batchesOf(records: AsyncIterable<Batch | Trailer>): AsyncGenerator<Batch> {
  let rows = 0;
  let trailer: Trailer | undefined;
  for await (const record of records) {
    if ('total_rows' in record) trailer = record;
    else {
      rows += record.rows.length;
      yield record;
    }
  }
  if (trailer?.total_rows !== rows) throw damaged('rows are missing');
}

async function* recordsOf(input: Readable): AsyncGenerator<unknown> {
  const text = pipeline(input, createGunzip(), () => {}).setEncoding('utf8');
  let unfinished = '';
  try {
    for await (const chunk of text) {
      const lines = (chunk as string).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (error) {
    if (Object.hasOwn(error as object, 'syscall')) throw error;
    // The parser's own message would quote the shop's data.
    if (error instanceof SyntaxError) throw damaged('a line is not JSON');
    throw damaged(`it is damaged, or "ucp-grocer backup" did not write it (${(error as Error).message})`);
  }
}

function damaged(cause: string): UserError {
  return new UserError(`This is not a whole backup of ucp-grocer: ${cause}. Nothing was changed.`);
}
