import type { Sql } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';

declare module '../storage/database.ts' {
  interface Tables {
    stores: { id: string; position: number; document: string };
  }
}

export interface Address {
  street_address?: string;
  extended_address?: string;
  address_locality?: string;
  address_region?: string;
  /** ISO 3166-1 alpha-2. */
  address_country?: string;
  postal_code?: string;
}

export interface Point {
  latitude: number;
  longitude: number;
}

export const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;

/** `HH:MM`, the end excluded. `closes` before `opens` runs past midnight, and `00:00` to `23:59` is the whole day. */
export interface Shift {
  opens: string;
  closes: string;
}

export interface DailyHours extends Shift {
  day: (typeof WEEKDAYS)[number];
}

/** Replaces the regular hours on the dates from `valid_from` through `valid_through`. With no times, closed. */
export interface ExceptionHours extends Partial<Shift> {
  valid_from: string;
  valid_through: string;
  title?: string;
}

export interface Store {
  id: string;
  name: string;
  address?: Address;
  geo?: Point;
  phone?: string;
  timeZone: string;
  /** Left out where the hours are not known. */
  hours?: DailyHours[];
  exceptionHours?: ExceptionHours[];
  /** A store without pickup only delivers, and agents never see it. */
  pickup: boolean;
  /** Short names from `AMENITIES`. In-store pickup follows from `pickup`. */
  amenities?: Amenity[];
  /** Postal codes; one that ends in `*` is a prefix. */
  deliveryPostalCodes?: string[];
  /** In metres. */
  deliveryRadius?: number;
}

export const AMENITIES = {
  curbside_pickup: { id: 'dev.ucp.amenity.shopping.curbside_pickup', description: 'Curbside pickup' },
  in_store_pickup: { id: 'dev.ucp.amenity.shopping.in_store_pickup', description: 'In-store pickup' },
  parking: { id: 'dev.ucp.amenity.parking', description: 'Parking' },
  wi_fi: { id: 'dev.ucp.amenity.wi_fi', description: 'Wi-Fi' },
} as const;

export type Amenity = keyof typeof AMENITIES;

export const STORES_REVISION = 'stores';

/** In the order in which they were first imported. */
export async function readStores(sql: Sql): Promise<Store[]> {
  const rows = await sql.selectFrom('stores').select('document').orderBy('position').execute();
  return rows.map((row) => JSON.parse(row.document) as Store);
}

/** Replaces all stores. Their order is kept, and the first is the default store. */
export async function saveStores(tx: Sql, stores: Store[]): Promise<void> {
  await bumpRevision(tx, STORES_REVISION);
  await tx.deleteFrom('stores').execute();
  for (const [position, store] of stores.entries()) {
    await tx
      .insertInto('stores')
      .values({ id: store.id, position, document: JSON.stringify(store) })
      .execute();
  }
}
