import { UserError } from '../errors.ts';
import { readStores, STORES_REVISION, type Store, saveStores } from '../locations/store.ts';
import { describeChange } from './describe.ts';
import type { Row } from './formats/table.ts';
import { storeConcerns } from './guards.ts';
import { Merge } from './merge.ts';
import { Findings } from './report.ts';
import { readStore } from './rows/store.ts';
import type { Run } from './run.ts';
import { CodeIndex, parseCode } from './values/codes.ts';

const MAX_STORES = 10_000;

export async function importStores(run: Run): Promise<Findings> {
  const { database } = run;
  const rows: Row[] = [];
  for await (const batch of run.sheet.batches()) {
    rows.push(...batch);
    if (rows.length > MAX_STORES) throw new UserError('The file has more than 10,000 rows, the limit for stores.');
  }
  for (;;) {
    const old = await readStores(database.read);
    const { stores, findings } = await mergeStores(run, rows, old);
    if (!run.accepts(findings)) return findings;
    const isSaved = await database.write(async (tx) => {
      await database.lock(tx, STORES_REVISION);
      if (JSON.stringify(await readStores(tx)) !== JSON.stringify(old)) return false;
      await saveStores(tx, stores);
      return true;
    });
    if (isSaved) return findings;
  }
}

async function mergeStores(run: Run, rows: Row[], before: Store[]): Promise<{ stores: Store[]; findings: Findings }> {
  const { shop, options, sheet } = run;
  const findings = new Findings();
  const old = new Map(before.map((store) => [store.id, store]));
  const describe = (id: string, store: Store, was?: Store): string =>
    `${id} ${store.name}${describeChange(store, was, shop.currency)}`;
  const merge = new Merge<Store>(
    old,
    { kind: 'stores', idField: 'store_code', newEntries: () => new Map(), describe },
    findings,
  );
  const written = new Set(rows.map((row) => sheet.cells.at(row).text('store_code')));
  const unlisted = new CodeIndex(before.map((store) => store.id).filter((id) => !written.has(id)));
  for (const row of rows) {
    const cells = sheet.cells.at(row);
    const code = cells.attempt(
      findings,
      () => cells.value('store_code', parseCode) ?? cells.refuse('store_code', 'is empty, and a store needs a code'),
    );
    if (code === undefined) {
      for (const store of before) if (store.name === cells.text('business_name')) merge.keep(store.id);
      continue;
    }
    const id = old.has(code) ? code : (unlisted.find(code) ?? code);
    merge.take(cells, id, () => readStore(cells, id, shop.settings, options.delta ? old.get(id) : undefined));
  }
  const merged = await merge.finish(!options.delta);
  findings.concerns.push(...storeConcerns(findings.tally('stores').withdrawn, old.size));
  // Stores keep their places, so that a re-sorted file does not change the default store.
  const ids = new Set([...old.keys(), ...merged.keys()]);
  return { stores: [...ids].flatMap((id) => merged.get(id) ?? []), findings };
}
