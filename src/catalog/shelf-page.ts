import type { ShelfRow } from './item.ts';
import type { ShelfField } from './shelf.ts';

type Columns = { [Field in ShelfField]?: (ShelfRow[Field] | null)[] };

/**
 * A page of a shelf, by column, in the form that is quickest to write and to parse. The ids are one text, a line each.
 * A column that is empty is left out, and one that is the same in every row has that value once.
 */
export type ShelfPage = { ids: string } & Columns;

/** A function for each field, since `row[field]` with a changing field is several times slower. */
const SHELF_COLUMNS: { [Field in ShelfField]-?: (row: ShelfRow) => ShelfRow[Field] } = {
  price: (row) => row.price,
  salePrice: (row) => row.salePrice,
  saleStart: (row) => row.saleStart,
  saleEnd: (row) => row.saleEnd,
  memberPrice: (row) => row.memberPrice,
  availability: (row) => row.availability,
  stock: (row) => row.stock,
  countedAt: (row) => row.countedAt,
  aisle: (row) => row.aisle,
  noPickup: (row) => row.noPickup,
};

export function packShelfPage(ids: string[], rows: ShelfRow[]): ShelfPage {
  const columns = Object.entries(SHELF_COLUMNS).flatMap(([field, read]) => {
    const first = read(rows[0] as ShelfRow);
    if (rows.some((row) => read(row) !== first)) return [[field, rows.map<unknown>(read)]];
    return first === undefined ? [] : [[field, [first]]];
  });
  return { ids: ids.join('\n'), ...Object.fromEntries(columns) };
}

export function unpackShelfPage({ ids: text, ...packed }: ShelfPage): { ids: string[] } & Columns {
  const ids = text.split('\n');
  const columns = Object.entries(packed).map(([field, values]) => [
    field,
    values.length === 1 ? ids.map(() => values[0]) : values,
  ]);
  return { ids, ...Object.fromEntries(columns) };
}
