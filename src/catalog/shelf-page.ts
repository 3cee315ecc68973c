import type { ShelfRow } from './item.ts';
import type { ShelfField } from './shelf.ts';

type Columns = { [Field in ShelfField]?: (ShelfRow[Field] | null)[] };

/** Each distinct text once, and for each row its place among them. */
interface Coded {
  texts: unknown[];
  places: number[];
}

/**
 * A page of a shelf, by column, in the form that is quickest to write and to parse. The ids are one text, a line each.
 * A column that is empty is left out, and one that is the same in every row has that value once.
 */
export type ShelfPage = { ids: string } & { [Field in ShelfField]?: Columns[Field] | Coded };

const TEXT_FIELDS: string[] = ['availability', 'aisle'] satisfies ShelfField[];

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
    if (rows.every((row) => read(row) === first)) return first === undefined ? [] : [[field, [first]]];
    const values = rows.map<unknown>(read);
    return [[field, TEXT_FIELDS.includes(field) ? coded(values) : values]];
  });
  return { ids: ids.join('\n'), ...Object.fromEntries(columns) };
}

function coded(values: unknown[]): Coded {
  const placeOf = new Map<unknown, number>();
  const places = values.map((value) => placeOf.get(value) ?? placeOf.set(value, placeOf.size).size - 1);
  return { texts: [...placeOf.keys()], places };
}

export function unpackShelfPage({ ids: text, ...packed }: ShelfPage): { ids: string[] } & Columns {
  const ids = text.split('\n');
  const columns = Object.entries(packed).map(([field, values]) => {
    if ('texts' in values) return [field, values.places.map((place) => values.texts[place])];
    return [field, values.length === 1 ? ids.map(() => values[0]) : values];
  });
  return { ids, ...Object.fromEntries(columns) };
}
