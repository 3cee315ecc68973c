import type { ShelfRow } from '../catalog/item.ts';
import type { ById } from '../catalog/item-map.ts';
import { isSameShelfRow, shelfRow } from '../catalog/parts.ts';
import { describeChange } from './describe.ts';
import type { Row } from './formats/table.ts';
import { Guard } from './guards.ts';
import type { ProductImport } from './import-products.ts';
import { type ItemIndex, idFieldOf, readId } from './item-index.ts';
import { Merge } from './merge.ts';
import type { Findings } from './report.ts';
import type { Parsers } from './rows/parsers.ts';
import { readShelfRow } from './rows/terms.ts';
import type { Run } from './run.ts';

export interface ShelfImport {
  storeId: string;
  batches: AsyncIterable<Row[]>;
  old: ById<ShelfRow>;
  index: ItemIndex;
  parsers: Parsers;
  /** Items on rows that name no store, which may have been meant for this one. */
  strays: Set<string>;
  /** Where the same rows describe the products. */
  products?: ProductImport;
}

/** One store's rows after the import of an inventory file. */
export async function mergeShelf(run: Run, shelf: ShelfImport, findings: Findings): Promise<ById<ShelfRow>> {
  const { storeId, old, index, parsers, products } = shelf;
  const { cells } = run.sheet;
  const { delta } = run.options;
  const idField = idFieldOf(cells);
  const guard = new Guard();
  const merge = new Merge<ShelfRow, ById<ShelfRow>>(
    old,
    {
      kind: 'inventory',
      idField,
      newEntries: () => index.newMap(),
      describe: (id, row, was) =>
        `${id} at ${storeId}${describeChange(row, was, run.shop.currency, index.find(id)?.soldBy)}`,
      isSame: isSameShelfRow,
      compare: (id, row, was) => guard.compare(row, was, index.find(id)?.price),
    },
    findings,
  );
  let hasUnreadableId = false;

  for await (const batch of shelf.batches) {
    for (const row of batch) {
      const code = cells.at(row).text(idField);
      const id = code && products ? products.idOf(code) : code;
      const item = products ? index.find(id) : index.findBy(idField, code);
      if (id && products?.unreadable.has(id)) merge.take(cells, id, () => products.readListing(id));
      else if (item) {
        const base = shelfRow(delta ? old.get(item.id) : undefined);
        merge.take(cells, item.id, () => readShelfRow(cells, parsers, base, item.soldBy ?? 'each', run.startedAt));
      } else if (cells.attempt(findings, () => readId(cells)) === undefined) hasUnreadableId = true;
      else findings.problem(cells.problem(idField, 'is not among the products. Import it in a product file first'));
    }
  }
  for (const code of shelf.strays) {
    const id = index.findBy(idField, code)?.id;
    if (id !== undefined && !merge.has(id)) merge.keep(id);
  }
  if (hasUnreadableId && !delta && old.size > 0) {
    findings.notes.push(`Nothing is withdrawn at ${storeId}, since a row with no readable id could be any product.`);
  }
  const rows = await merge.finish(!delta && !hasUnreadableId);
  findings.concerns.push(...guard.concerns(findings.tally('inventory').withdrawn, old.size, ` at ${storeId}`));
  return rows;
}
