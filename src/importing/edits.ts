import { Conflict, InvalidInput, NoSuchThing } from '../errors.ts';
import { readStores, STORES_REVISION, saveStores } from '../locations/store.ts';
import type { Database } from '../storage/database.ts';
import { Records, type Row } from './formats/table.ts';
import { importSheet } from './import-file.ts';
import type { ImportKind, Problem } from './report.ts';
import { Sheet } from './sheet.ts';

export type Values = Record<string, string | number | null | undefined>;

export function invalidValue({ column, value, cause }: Problem): InvalidInput {
  return new InvalidInput(column ? `$.${column}` : '$', `${value ? `${JSON.stringify(value)} ` : ''}${cause}.`);
}

/** Changes one store or product as a delta file of one row would, and so by the same rules. */
export async function importOneRow(database: Database, kind: ImportKind, values: Values): Promise<void> {
  const records = new Records();
  const row = records.rowOf(1, values);
  async function* batches(): AsyncGenerator<Row[]> {
    yield [row];
  }
  const options = { kind, delta: true, confirm: true, decimal_mark: '.' } as const;
  const sheet = await Sheet.of({ header: records.header, batches: batches() }, options);
  const [problem] = (await importSheet(database, sheet, options)).problems;
  if (problem) throw invalidValue(problem);
}

export function deleteStore(database: Database, id: string): Promise<void> {
  return database.write(async (tx) => {
    await database.lock(tx, STORES_REVISION);
    const stores = await readStores(tx);
    const others = stores.filter((store) => store.id !== id);
    if (others.length === stores.length) throw new NoSuchThing('There is no such store.');
    if (others.length === 0) throw new Conflict('This is the only store. Pause it, or add another first.');
    await saveStores(tx, others);
  });
}
