import { readFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { readPartsByName } from '../catalog/draft.ts';
import { PRODUCTS_PART, shelfPart } from '../catalog/generations.ts';
import type { Item, ShelfRow, Terms } from '../catalog/item.ts';
import { readItems, readShelfRows } from '../catalog/parts.ts';
import { readStores, type Shift, type Store, WEEKDAYS } from '../locations/store.ts';
import { decimalAmount } from '../money.ts';
import { readShopRecord } from '../settings/shop-record.ts';
import type { Sql } from '../storage/database.ts';
import { isoTime } from '../time.ts';
import type { Field } from './fields.ts';
import type { ImportKind } from './report.ts';
import { METRES } from './rows/store.ts';
import { withEntitiesEscaped, withMarkupEscaped } from './values/html.ts';

const ROWS_PER_CHUNK = 1000;

type Cell = string | number | boolean | undefined;
type Columns<Entry> = Partial<Record<Field, (entry: Entry) => Cell>>;

/** The shop's stores, products or inventory as CSV that imports again unchanged. */
export async function* exportCsv(sql: Sql, kind: ImportKind): AsyncGenerator<string> {
  const { currency } = await readShopRecord(sql);
  const stores = await readStores(sql);
  if (kind === 'stores') return yield* table(STORE_COLUMNS, [stores]);
  const items = await readItems(sql, (await readPartsByName(sql)).get(PRODUCTS_PART));
  if (kind === 'products') return yield* table(productColumns(currency), [[...items.values()]]);
  async function* shelves(): AsyncGenerator<StockedItem[]> {
    for (const { id: storeId } of stores) {
      const rows = new Map<string, ShelfRow>();
      await readShelfRows(sql, storeId, (await readPartsByName(sql)).get(shelfPart(storeId)), rows);
      yield [...rows].filter(([id]) => items.has(id)).map(([id, row]) => ({ storeId, id, ...row }));
    }
  }
  yield* table(inventoryColumns(currency), shelves());
}

export function readTemplate(kind: ImportKind): Promise<string> {
  return readFile(new URL(`../../templates/${kind}.csv`, import.meta.url), 'utf8');
}

/** A store as the row of a sheet, for a form to edit. */
export function storeColumns(store: Store): Record<string, string> {
  return Object.fromEntries(Object.entries(STORE_COLUMNS).map(([field, read]) => [field, plainText(read(store))]));
}

async function* table<Entry>(
  columns: Columns<Entry>,
  groups: AsyncIterable<Entry[]> | Entry[][],
): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads UTF-8 as the local code page.
  yield stringify([Object.keys(columns)], { bom: true });
  const readers = Object.values(columns);
  for await (const entries of groups) {
    for (let start = 0; start < entries.length; start += ROWS_PER_CHUNK) {
      const chunk = entries.slice(start, start + ROWS_PER_CHUNK);
      yield stringify(
        chunk.map((entry) => readers.map((read) => inertText(read(entry)))),
        { quoted_match: /[;\t]/ },
      );
      await nextTurn();
    }
  }
}

function plainText(cell: Cell): string {
  // A fourth decimal keeps 1.125 from being read as a thousand and more.
  if (typeof cell === 'number') return String(cell).replace(/\.\d{3}$/, '$&0');
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return cell ?? '';
}

/** The apostrophe keeps a spreadsheet from running the text as a formula. Imports take it off again. */
function inertText(cell: Cell): string {
  return typeof cell === 'string' ? cell.replace(/^(?='*[=+\-@]|'+\d+$)/, "'") : plainText(cell);
}

function moneyWriter(currency: string): (amount: number | undefined) => Cell {
  return (amount) => amount && `${decimalAmount(amount, currency)} ${currency}`;
}

function termColumns(currency: string): Columns<Terms> {
  const money = moneyWriter(currency);
  const moment = (time?: number): string => (time === undefined ? '' : isoTime(time).replace('.000', ''));
  return {
    price: (terms) => money(terms.price),
    sale_price: (terms) => money(terms.salePrice),
    sale_price_effective_date: ({ saleStart, saleEnd }) =>
      (saleStart ?? saleEnd) && `${moment(saleStart)}/${moment(saleEnd)}`,
    member_price: (terms) => money(terms.memberPrice),
    availability: (terms) => terms.availability,
    quantity: (terms) => terms.stock,
    instore_product_location: (terms) => terms.aisle,
  };
}

function productColumns(currency: string): Columns<Item> {
  const money = moneyWriter(currency);
  return {
    id: (item) => item.id,
    title: (item) => withEntitiesEscaped(item.title),
    ...termColumns(currency),
    brand: (item) => item.brand && withEntitiesEscaped(item.brand),
    size: (item) => item.size,
    gtin: (item) => item.gtin,
    item_group_id: (item) => item.groupId,
    merchant_item_id: (item) => item.merchantItemId,
    product_type: (item) => item.category && withEntitiesEscaped(item.category),
    google_product_category: (item) => item.googleCategory,
    description: (item) => item.description && withMarkupEscaped(item.description),
    link: (item) => item.link,
    image_link: (item) => item.images?.[0],
    additional_image_link: (item) => item.images?.slice(1).join(),
    unit_pricing_measure: (item) => item.unitMeasure,
    unit_pricing_base_measure: (item) => item.unitBaseMeasure,
    consumer_notice: (item) => item.notices?.map(({ type, text }) => `${type}:${text}`).join(),
    sold_by: (item) => item.soldBy ?? 'each',
    average_weight: (item) => item.averageWeight,
    tax_class: (item) => item.taxClass,
    deposit: (item) => money(item.deposit),
    minimum_age: (item) => item.minimumAge,
    snap_eligible: (item) => item.snapEligible,
    max_quantity: (item) => item.maxQuantity,
    popularity: (item) => item.popularity,
  };
}

type StockedItem = ShelfRow & { storeId: string; id: string };

function inventoryColumns(currency: string): Columns<StockedItem> {
  return {
    store_code: (row) => row.storeId,
    id: (row) => row.id,
    ...termColumns(currency),
    pickup_method: (row) => row.noPickup && 'not supported',
  };
}

function shiftText({ opens, closes }: Partial<Shift>): string {
  return opens ? `${opens}-${closes}` : 'x';
}

/** In the unit that gives a round figure, which is the one that the grocer used. */
function radiusText(metres: number): string {
  const inMiles = Math.round((metres / METRES.mi) * 10) / 10;
  const isMiles = metres % 100 !== 0 && Math.round(inMiles * METRES.mi) === metres;
  return isMiles ? `${inMiles} mi` : metres % 100 === 0 ? `${metres / METRES.km} km` : `${metres} m`;
}

const STORE_COLUMNS: Columns<Store> = {
  store_code: (store) => store.id,
  business_name: (store) => store.name,
  address_line_1: (store) => store.address?.street_address,
  address_line_2: (store) => store.address?.extended_address,
  locality: (store) => store.address?.address_locality,
  administrative_area: (store) => store.address?.address_region,
  country: (store) => store.address?.address_country,
  postal_code: (store) => store.address?.postal_code,
  latitude: (store) => store.geo?.latitude,
  longitude: (store) => store.geo?.longitude,
  primary_phone: (store) => store.phone,
  ...Object.fromEntries(
    WEEKDAYS.map((day) => [
      `${day}_hours`,
      ({ hours }: Store) =>
        hours &&
        (hours
          .filter((shift) => shift.day === day)
          .map(shiftText)
          .join(', ') ||
          'x'),
    ]),
  ),
  special_hours: (store) => store.exceptionHours?.map((hours) => `${hours.valid_from}: ${shiftText(hours)}`).join(', '),
  time_zone: (store) => store.timeZone,
  pickup: (store) => store.pickup,
  amenities: (store) => store.amenities?.join(', '),
  delivery_postal_codes: (store) => store.deliveryPostalCodes?.join(', '),
  delivery_radius: (store) => store.deliveryRadius && radiusText(store.deliveryRadius),
};
