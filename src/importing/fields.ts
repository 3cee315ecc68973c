import { WEEKDAYS } from '../locations/store.ts';
import type { ImportKind } from './report.ts';

/* Our columns, each with the other names that it has in Google's, Instacart's and Prisjakt's published formats. */

const TERMS = {
  store_code: ['shop code', 'location_code'],
  id: ['itemid'],
  gtin: ['lookup_code'],
  price: ['cost_price_per_unit'],
  sale_price: [],
  sale_price_cents: [],
  sale_price_effective_date: [],
  sale_start: [],
  sale_end: [],
  sale_start_at: [],
  sale_end_at: [],
  member_price: [],
  member_price_cents: ['loyalty_cost_price_cents'],
  price_cents: [],
  price_multiple: [],
  sale_price_multiple: [],
  currency: [],
  availability: ['available'],
  quantity: ['balance_on_hand'],
  pickup_method: [],
  instore_product_location: [],
  sold_by: ['cost_unit'],
} as const;

const PRODUCTS = {
  ...TERMS,
  title: ['item_name'],
  item_group_id: [],
  merchant_item_id: [],
  description: [],
  brand: ['brand_name'],
  size: [],
  size_uom: [],
  link: [],
  image_link: ['remote_image_url'],
  additional_image_link: [],
  product_type: [],
  department: [],
  google_product_category: [],
  unit_pricing_measure: [],
  unit_pricing_base_measure: [],
  consumer_notice: [],
  weighed: [],
  average_weight: ['par_weight'],
  tax_class: [],
  deposit: [],
  minimum_age: [],
  alcoholic: [],
  tobacco: [],
  snap_eligible: [],
  max_quantity: ['max_in_cart'],
  popularity: [],
} as const;

type HoursField = `${(typeof WEEKDAYS)[number]}_hours`;

const STORES = {
  store_code: TERMS.store_code,
  business_name: [],
  address_line_1: [],
  address_line_2: [],
  address_line_3: [],
  address_line_4: [],
  address_line_5: [],
  locality: [],
  administrative_area: [],
  country: ['country / region'],
  postal_code: ['postcode'],
  latitude: [],
  longitude: [],
  primary_phone: [],
  ...(Object.fromEntries(WEEKDAYS.map((day) => [`${day}_hours`, [] as string[]])) as Record<HoursField, string[]>),
  special_hours: [],
  time_zone: [],
  pickup: [],
  amenities: [],
  delivery_postal_codes: [],
  delivery_radius: [],
} as const;

export type Field = keyof typeof PRODUCTS | keyof typeof STORES;

export const FIELDS: Record<ImportKind, Partial<Record<Field, readonly string[]>>> = {
  stores: STORES,
  products: PRODUCTS,
  inventory: TERMS,
};

/** Case, spaces, punctuation, the `g:` prefix and Google's list of sub-attributes do not make a header another one. */
export function headerKey(header: string): string {
  return header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^\s*g:|\([^()]*:[^()]*\)\s*$/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Feeds have no namespace for these, so an XML element of any namespace may hold them. */
const OWN_FIELDS =
  /^\w*:(member_price|sold_by|average_weight|tax_class|deposit|minimum_age|snap_eligible|max_quantity|popularity)$/;

const STANDARD_FIELDS = Object.fromEntries(
  Object.entries(FIELDS).map(([kind, fields]) => [kind, fieldsByKey(fields)]),
) as Record<ImportKind, Map<string, Field>>;

function fieldsByKey(fields: Partial<Record<Field, readonly string[]>>): Map<string, Field> {
  const entries = Object.entries(fields) as [Field, string[]][];
  return new Map(entries.flatMap(([field, names]) => [field, ...names].map((name) => [headerKey(name), field])));
}

/** The field that a header names in one of the published formats. */
export function standardField(kind: ImportKind, header: string): Field | undefined {
  // Merchant Center's spreadsheet puts the name in brackets after a label, and its feeds mark custom ones with `c:`.
  const name = /\[([a-z_]+)\]\s*$/.exec(header)?.[1] ?? OWN_FIELDS.exec(header)?.[1] ?? header;
  return STANDARD_FIELDS[kind].get(headerKey(name));
}

/** These may have several columns. */
export const LIST_FIELDS: Field[] = ['additional_image_link', 'consumer_notice'];

/** A file needs one field of each group. */
export function requiredFields(kind: ImportKind, isDelta = false): Field[][] {
  if (kind === 'stores') return isDelta ? [['store_code']] : [['store_code'], ['business_name']];
  const id: Field[] = ['id', 'gtin'];
  return kind === 'inventory' || isDelta ? [id] : [id, ['title'], ['price', 'price_cents']];
}
