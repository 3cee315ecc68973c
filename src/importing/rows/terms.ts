import type { ShelfRow, Terms } from '../../catalog/item.ts';
import type { Field } from '../fields.ts';
import { priceOfOne } from '../values/prices.ts';
import { weightIn } from '../values/weights.ts';
import { parseBoolean, type SoldBy } from '../values/words.ts';
import type { Cells } from './cells.ts';
import type { Parsers } from './parsers.ts';

/** One thing that a row may say. A file pays only for those that it has a column for. */
interface Clause {
  fields: Field[];
  read(cells: Cells, parsers: Parsers, row: ShelfRow, soldBy: SoldBy, now: number): void;
}

const TERMS: Clause[] = [
  { fields: ['currency'], read: checkCurrency },
  { fields: ['price', 'price_cents'], read: readPrice },
  { fields: ['member_price', 'member_price_cents'], read: readMemberPrice },
  { fields: ['sale_price', 'sale_price_cents'], read: readSalePrice },
  {
    fields: ['sale_price_effective_date', 'sale_start', 'sale_start_at', 'sale_end', 'sale_end_at'],
    read: readSaleDates,
  },
  { fields: ['quantity', 'availability'], read: readStock },
  { fields: ['instore_product_location'], read: readAisle },
];

const SHELF_ROW: Clause[] = [
  { fields: ['sold_by', 'weighed'], read: checkUnit },
  ...TERMS,
  { fields: ['pickup_method'], read: readPickup },
];

/** Lays a row's prices and stock over `terms`. What the row does not speak of stays. */
export function readTerms(cells: Cells, parsers: Parsers, terms: Terms, soldBy: SoldBy, now: number): void {
  for (const { read } of cells.withColumns(TERMS)) read(cells, parsers, terms, soldBy, now);
}

export function readShelfRow(cells: Cells, parsers: Parsers, row: ShelfRow, soldBy: SoldBy, now: number): ShelfRow {
  for (const { read } of cells.withColumns(SHELF_ROW)) read(cells, parsers, row, soldBy, now);
  return row;
}

function checkCurrency(cells: Cells, { shop: { currency } }: Parsers): void {
  if ((cells.text('currency')?.toUpperCase() ?? currency) !== currency) {
    cells.refuse('currency', `is not ${currency}, which the shop sells in`);
  }
}

function checkUnit(cells: Cells, parsers: Parsers, _row: ShelfRow, soldBy: SoldBy): void {
  if ((cells.value('sold_by', parsers.soldBy) ?? soldBy) !== soldBy) {
    cells.refuse('sold_by', `is not the unit of the product, which is sold by ${soldBy}`);
  }
  if (!cells.text('sold_by') && cells.value('weighed', parseBoolean) === (soldBy === 'each')) {
    const isSettledByPrice = cells.value('price', parsers.price)?.per !== undefined;
    if (!isSettledByPrice) cells.refuse('weighed', `does not fit the product, which is sold by ${soldBy}`);
  }
}

function readPrice(cells: Cells, parsers: Parsers, terms: Terms, soldBy: SoldBy): void {
  if (!cells.has('price') && !cells.has('price_cents')) return;
  const price = readAmount(cells, parsers, 'price', 'price_cents', soldBy);
  if (price === 0)
    cells.refuse(cells.has('price') ? 'price' : 'price_cents', 'is zero, which would give the item away');
  terms.price = price && priceOfOne(price, cells.value('price_multiple', parsers.count) || 1);
}

/** Tills write 0 where there is no member price, or no sale. */
function readMemberPrice(cells: Cells, parsers: Parsers, terms: Terms, soldBy: SoldBy): void {
  if (!cells.has('member_price') && !cells.has('member_price_cents')) return;
  terms.memberPrice = readAmount(cells, parsers, 'member_price', 'member_price_cents', soldBy) || undefined;
}

function readSalePrice(cells: Cells, parsers: Parsers, terms: Terms, soldBy: SoldBy): void {
  if (!cells.has('sale_price') && !cells.has('sale_price_cents')) return;
  const total = readAmount(cells, parsers, 'sale_price', 'sale_price_cents', soldBy) || undefined;
  const salePrice = total && priceOfOne(total, cells.value('sale_price_multiple', parsers.count) || 1);
  // A new sale does not take over the dates of the last one.
  if (salePrice !== terms.salePrice) terms.saleStart = terms.saleEnd = undefined;
  terms.salePrice = salePrice;
}

function readAisle(cells: Cells, _parsers: Parsers, terms: Terms): void {
  if (cells.has('instore_product_location')) terms.aisle = cells.optionalText('instore_product_location');
}

function readPickup(cells: Cells, parsers: Parsers, row: ShelfRow): void {
  if (cells.has('pickup_method')) row.noPickup = cells.value('pickup_method', parsers.hasPickup) === false || undefined;
}

function readAmount(cells: Cells, parsers: Parsers, field: Field, inCents: Field, soldBy: SoldBy): number | undefined {
  const price = cells.value(field, parsers.price);
  const amount = price ? price.amount : cells.value(inCents, parsers.cents);
  const column = price ? field : inCents;
  const per = price?.per ?? (amount ? cells.headerUnit(column) : undefined);
  if (per && per !== soldBy) cells.refuse(column, `is per ${per}, but the item is sold by ${soldBy}`);
  return amount;
}

function readSaleDates(cells: Cells, parsers: Parsers, terms: Terms): void {
  if (terms.salePrice === undefined) return;
  let endField: Field = 'sale_price_effective_date';
  const period = cells.value(endField, parsers.period);
  if (cells.has(endField)) [terms.saleStart, terms.saleEnd] = [period?.start, period?.end];
  if (!period && (cells.has('sale_start') || cells.has('sale_start_at'))) {
    terms.saleStart =
      cells.value('sale_start', parsers.firstDay) ?? cells.value('sale_start_at', parsers.instacartDate);
  }
  if (!period && (cells.has('sale_end') || cells.has('sale_end_at'))) {
    endField = cells.has('sale_end') ? 'sale_end' : 'sale_end_at';
    terms.saleEnd = cells.value('sale_end', parsers.lastDay) ?? cells.value('sale_end_at', parsers.instacartDate);
  }
  if ((terms.saleEnd ?? Infinity) < (terms.saleStart ?? -Infinity))
    cells.refuse(endField, 'ends before the sale starts');
}

function readCount(cells: Cells, parsers: Parsers, soldBy: SoldBy): number | undefined {
  const stock = cells.value('quantity', parsers.stock);
  if (!stock?.unit || stock.count <= 0) return stock?.count;
  const isWeight = stock.unit.dimension === 'mass';
  if (isWeight === (soldBy === 'each')) {
    cells.refuse('quantity', `is ${isWeight ? 'a weight' : 'a number of pieces'}, but the item is sold by ${soldBy}`);
  }
  return soldBy === 'each' ? stock.count : weightIn(soldBy, stock.count, stock.unit);
}

function readStock(cells: Cells, parsers: Parsers, terms: Terms, soldBy: SoldBy, now: number): void {
  const [statesCount, statesAvailability] = [cells.has('quantity'), cells.has('availability')];
  if (statesAvailability) {
    terms.availability = cells.value('availability', parsers.availability);
    if (!statesCount && terms.availability === 'in_stock' && terms.stock === 0)
      terms.stock = terms.countedAt = undefined;
  }
  if (statesCount) {
    const count = readCount(cells, parsers, soldBy);
    // A till's count goes below zero when it sells goods that were never booked in.
    terms.stock = count && Math.max(0, count);
    terms.countedAt = count === undefined ? undefined : now;
    if (!statesAvailability && terms.stock && terms.availability === 'out_of_stock') terms.availability = undefined;
  }
}
