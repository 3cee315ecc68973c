import type { Range } from '../catalog/catalog.ts';
import { type ShelfChange, saveChanges } from '../catalog/changes.ts';
import type { ShelfRow } from '../catalog/item.ts';
import type { Variant } from '../catalog/product.ts';
import type { Shop } from '../shop/shop.ts';
import type { Database } from '../storage/database.ts';
import type { Values } from './edits.ts';
import type { Field } from './fields.ts';
import { Records } from './formats/table.ts';
import { ItemIndex } from './item-index.ts';
import { Findings, type Problem } from './report.ts';
import { Cells } from './rows/cells.ts';
import { Parsers } from './rows/parsers.ts';
import { readShelfRow } from './rows/terms.ts';
import { CodeIndex } from './values/codes.ts';

export interface PushReport {
  applied: number;
  problem_count: number;
  /** `line` counts the changes from 1. */
  problems: Problem[];
}

const indexes = new WeakMap<Range, ItemIndex>();

/** By any code that an inventory file may use. The index of those is made when first needed. */
function findVariant(range: Range, code: string): Variant | undefined {
  const variant = range.variant(code);
  if (variant) return variant;
  const index =
    indexes.get(range) ??
    new ItemIndex(new Map(range.products.flatMap(({ variants }) => variants.map(({ item }) => [item.id, item]))));
  indexes.set(range, index);
  return range.variant(index.find(code)?.id ?? '');
}

/** Lays prices and stock over the stores' shelves, in one transaction. Each change is read as an inventory row. */
export async function pushChanges(database: Database, shop: Shop, changes: Values[]): Promise<PushReport> {
  const records = new Records();
  const rows = changes.map((values, index) => records.rowOf(index + 1, values));
  const cells = new Cells();
  for (const name of records.header) cells.addColumn(name, name as Field);
  const parsersByZone = new Map<string, Parsers>();
  const storeCodes = new CodeIndex(shop.stores.all.map((store) => store.id));
  const now = Date.now();
  const findings = new Findings();
  const merged = new Map<string, ShelfChange>();

  function readChange(): void {
    const storeId = storeCodes.find(cells.text('store_code') ?? '');
    const store = shop.stores.get(storeId ?? '') ?? cells.refuse('store_code', 'is not a store');
    const { item, slot } =
      findVariant(shop.catalog.range, cells.text('id') ?? '') ?? cells.refuse('id', 'is not among the products');
    const parsers =
      parsersByZone.get(store.timeZone) ?? new Parsers(shop, { decimal_mark: '.', priceMark: '.' }, store.timeZone);
    parsersByZone.set(store.timeZone, parsers);
    const key = `${store.id}\n${item.id}`;
    const earlier = merged.get(key)?.fields;
    // The row inherits what the shelf has, so its own properties are just those that the change sets.
    const row: ShelfRow = Object.create({ ...shop.catalog.shelf(store.id).rowAt(slot), ...earlier });
    readShelfRow(cells, parsers, row, item.soldBy ?? 'each', now);
    if (Object.keys(row).length === 0) cells.refuse('id', 'comes with nothing to change');
    merged.set(key, { storeId: store.id, itemId: item.id, fields: { ...earlier, ...row } });
  }

  for (const row of rows) cells.at(row).attempt(findings, readChange);
  if (merged.size > 0) await database.write((tx) => saveChanges(tx, [...merged.values()]));
  const { problemCount, problems } = findings;
  return { applied: rows.length - problemCount, problem_count: problemCount, problems };
}
