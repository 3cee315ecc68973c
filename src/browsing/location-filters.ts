import Type, { type Static } from 'typebox';
import { InvalidInput } from '../errors.ts';
import type { StoreDirectory } from '../locations/directory.ts';
import { openAt } from '../locations/hours.ts';
import { countryCode, metresBetween, pointOfPostalCode } from '../locations/places.ts';
import type { Address, Store } from '../locations/store.ts';
import { Id, LOCALITY_FIELDS } from '../shop/request-fields.ts';
import { tillAt, type Visit } from '../shop/visit.ts';
import { amenitiesOf } from './location-view.ts';

const Point = Type.Object({
  latitude: Type.Number({ minimum: -90, maximum: 90 }),
  longitude: Type.Number({ minimum: -180, maximum: 180 }),
});

const OpenAt = Type.String({
  format: 'date-time',
  pattern: String.raw`([Zz]|[+-]\d\d:\d\d)$`,
  description: 'RFC 3339, with an offset.',
});

/** UCP requires that a predicate which we cannot evaluate is refused, so these objects are closed. */
export const LocationPredicates = Type.Object({
  serves: Type.Optional(
    Type.Object(
      { address: Type.Optional(Type.Object(LOCALITY_FIELDS)), point: Type.Optional(Point) },
      {
        additionalProperties: false,
        description: 'Stores that deliver to this place or are near it, nearest first. Give address or point.',
      },
    ),
  ),
  distance: Type.Optional(Type.Object({ center: Point, max: Type.Number({ minimum: 0, description: 'Metres.' }) })),
  filters: Type.Optional(
    Type.Object(
      {
        hours: Type.Optional(Type.Object({ open_at: OpenAt }, { additionalProperties: false })),
        amenities: Type.Optional(Type.Array(Id, { maxItems: 50, description: 'Such as dev.ucp.amenity.parking.' })),
        items: Type.Optional(
          Type.Array(Type.String({ minLength: 1, maxLength: 255 }), {
            minItems: 1,
            maxItems: 500,
            uniqueItems: true,
            description: 'Variant ids that must all be in stock.',
          }),
        ),
      },
      { additionalProperties: false },
    ),
  ),
});

export type LocationPredicates = Static<typeof LocationPredicates>;

/** The public stores that meet every predicate; nearest first where one names a place. */
export function matchingStores(visit: Visit, { serves, distance, filters }: LocationPredicates): Store[] {
  let stores = serves ? servingStores(visit.shop.stores, serves) : visit.shop.stores.public;
  if (distance) {
    const near = stores
      .map((store) => ({ store, metres: store.geo ? metresBetween(distance.center, store.geo) : Infinity }))
      .filter(({ metres }) => metres <= distance.max);
    stores = (serves ? near : near.sort((a, b) => a.metres - b.metres)).map(({ store }) => store);
  }
  const { hours, amenities = [], items = [] } = filters ?? {};
  // RFC 3339 allows a leap second, which JavaScript does not read.
  const isOpen = hours && openAt(Date.parse(hours.open_at.replace(/(:\d\d):60/, '$1:59')));
  return stores.filter(
    (store) =>
      (isOpen?.(store) ?? true) &&
      amenities.every((id) => Object.hasOwn(amenitiesOf(store), id)) &&
      (items.length === 0 || hasAll(visit, store, items)),
  );
}

function hasAll(visit: Visit, store: Store, ids: string[]): boolean {
  const { range } = visit.shop.catalog;
  const till = tillAt(visit, { storeId: store.id, method: 'pickup' });
  return ids.every((id) => {
    const variant = range.variant(id);
    return (variant ? [variant] : range.product(id)?.variants)?.some((candidate) => till.canSell(candidate));
  });
}

function servingStores(stores: StoreDirectory, { address, point }: NonNullable<LocationPredicates['serves']>): Store[] {
  if (Boolean(address) === Boolean(point)) throw new InvalidInput('$.serves', 'must hold either address or point.');
  if (address?.address_country && !countryCode(address.address_country)) {
    throw new InvalidInput('$.serves.address.address_country', 'is not a country that we know.');
  }
  if (address && !address.postal_code?.trim()) return storesInRegion(stores, address);
  const serving = point ? stores.servingPoint(point) : stores.serving(address as Address);
  if (address?.postal_code && serving.length === 0 && stores.countryOf(address) === 'US') {
    if (!/^\d{5}([- ]?\d{4})?$/.test(address.postal_code.trim())) {
      throw new InvalidInput('$.serves.address.postal_code', 'is not a ZIP code, which has five digits.');
    }
  }
  return serving;
}

function storesInRegion(stores: StoreDirectory, address: Address): Store[] {
  const region = address.address_region?.trim().toLowerCase();
  if (!region && !address.address_country) {
    throw new InvalidInput('$.serves.address', 'must hold a postal_code, an address_region or an address_country.');
  }
  return stores.public.filter((store) => {
    const country = stores.countryOf(store.address);
    if (address.address_country && country !== stores.countryOf(address)) return false;
    const zip = pointOfPostalCode(country, store.address?.postal_code ?? '');
    const names = [store.address?.address_region, zip?.state, zip?.stateCode];
    return !region || names.some((name) => name?.toLowerCase() === region);
  });
}
