import Type, { type Static } from 'typebox';
import { byPreference, MAX_SAVED_PLACES, type SavedPlaces } from '../locations/saved-places.ts';
import type { Store } from '../locations/store.ts';
import { error, Failure, info, type Message, unlessEmpty } from '../messages.ts';
import { Page, PageRequest } from '../paging.ts';
import { Context, optionalText, PASSIVE_FIELDS } from '../shop/request-fields.ts';
import type { Shop } from '../shop/shop.ts';
import type { Visit } from '../shop/visit.ts';
import { LocationPredicates, matchingStores } from './location-filters.ts';
import { bestMatches } from './location-query.ts';
import { savedAddressView, storeView } from './location-view.ts';

// Google's agent recognises these four by their exact words.
export const PICKUP_NOT_SUPPORTED = info(
  'pickup_not_supported',
  'In store pickup is not supported. Only delivery is available.',
);
export const NO_STORES_SAVED = info(
  'no_pickup_locations_stored',
  'No stored pickup store locations found for the linked account.',
);
export const NO_ADDRESSES_SAVED = info(
  'no_delivery_addresses_stored',
  'No delivery addresses stored on the linked account.',
);
export const ADDRESS_REQUIRED = error(
  'buyer_address_locations_required',
  "The partner you are trying to connect with this tool doesn't have any saved delivery address for the linked account. Inform the user they must first add a delivery address for their linked account on partner's app/website, then continue the journey here.",
  'recoverable',
);

export const SearchLocationsRequest = Type.Object({
  query: optionalText(500, "Words of a store's name, street, town or postal code."),
  ...LocationPredicates.properties,
  context: Type.Optional(Context),
  pagination: Type.Optional(PageRequest),
  signals: PASSIVE_FIELDS.signals,
});

export function searchLocations(visit: Visit, request: Static<typeof SearchLocationsRequest>): object | Failure {
  const { shop, shopper } = visit;
  const { query = '', serves, distance, filters = {} } = request;
  const asksForSaved = shopper && !query.trim() && !serves && !distance && Object.keys(filters).length === 0;
  const hasNoAddress = shopper?.addresses.length === 0;
  if (asksForSaved && hasNoAddress && shop.settings.locations.require_saved_address) {
    return new Failure([ADDRESS_REQUIRED]);
  }

  const stores = asksForSaved ? savedStores(shop, shopper) : bestMatches(shop, matchingStores(visit, request), query);
  const messages: Message[] = [];
  if (shop.stores.public.length === 0 && shop.stores.delivers) messages.push(PICKUP_NOT_SUPPORTED);
  else if (asksForSaved && stores.length === 0) messages.push(NO_STORES_SAVED);
  if (hasNoAddress) messages.push(NO_ADDRESSES_SAVED);

  const page = new Page(request.pagination, { query, serves, distance, filters });
  return {
    locations: page.of(stores).map((store) => storeView(store, visit.now)),
    buyer_address_locations:
      shopper && byPreference(shopper.addresses).slice(0, MAX_SAVED_PLACES).map(savedAddressView),
    pagination: page.pagination(stores.length > page.offset + page.limit, stores.length),
    messages: unlessEmpty(messages),
  };
}

function savedStores(shop: Shop, saved: SavedPlaces): Store[] {
  return byPreference(saved.stores)
    .flatMap(({ id }) => shop.stores.getPublic(id) ?? [])
    .slice(0, MAX_SAVED_PLACES);
}
