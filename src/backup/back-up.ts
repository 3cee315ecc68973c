import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { sql } from 'kysely';
import { UserError } from '../errors.ts';
import { hasShopRecord } from '../settings/shop-record.ts';
import type { Database, Sql } from '../storage/database.ts';
import { isMigrated, layoutAfter, type TableLayout } from '../storage/layout.ts';
import { appliedMigrations } from '../storage/migrate.ts';
import { VERSION } from '../version.ts';
import { FORMAT, toCell, toLine } from './format.ts';

const MAX_BATCH_ROWS = 500;
const BATCH_BYTES = 2 << 20;

type Row = Record<string, unknown>;

/** Writes the whole shop as it was at one moment, while it goes on serving. Gives the number of rows. */
export function backUp(database: Database, output: Writable): Promise<number> {
  return database.snapshot(async (snapshot) => {
    const migrations = (await isMigrated(snapshot)) ? await appliedMigrations(snapshot) : [];
    if (migrations.length === 0 || !(await hasShopRecord(snapshot))) {
      throw new UserError('This database holds no shop, so there is nothing to back up.');
    }
    let total = 0;
    async function* lines(): AsyncGenerator<string> {
      yield toLine({ format: FORMAT, release: VERSION, taken_at: new Date().toISOString(), migrations });
      for (const table of await layoutAfter(migrations)) {
        for await (const { line, rows } of batchesOf(snapshot, table)) {
          total += rows;
          yield line;
        }
      }
      yield toLine({ total_rows: total });
    }
    await pipeline(lines, createGzip({ level: 3 }), output);
    return total;
  });
}

/** Rows range from a few bytes to a whole image, so each batch is sized by the one before. */
async function* batchesOf(snapshot: Sql, table: TableLayout): AsyncGenerator<{ line: string; rows: number }> {
  const { name, columns } = table;
  let limit = 1;
  let rows = await rowsAfter(snapshot, table, undefined, limit);
  while (rows.length > 0) {
    const line = toLine({
      table: name,
      columns,
      rows: rows.map((row) => columns.map((column) => toCell(row[column]))),
    });
    yield { line, rows: rows.length };
    limit = Math.min(limit * 2, Math.ceil((rows.length * BATCH_BYTES) / line.length), MAX_BATCH_ROWS);
    rows = await rowsAfter(snapshot, table, rows.at(-1), limit);
  }
}

async function rowsAfter(snapshot: Sql, table: TableLayout, last: Row | undefined, limit: number): Promise<Row[]> {
  const key = sql.join(table.key.map((column) => sql.id(column)));
  const after = last ? sql`where (${key}) > (${sql.join(table.key.map((column) => last[column]))})` : sql``;
  const query = sql<Row>`select * from ${sql.id(table.name)} ${after} order by ${key} limit ${limit}`;
  return (await query.execute(snapshot)).rows;
}
