import Type, { type Static } from 'typebox';
import { info, type Message, unlessEmpty } from '../messages.ts';
import { Context, Id, PASSIVE_FIELDS } from '../shop/request-fields.ts';
import type { Visit } from '../shop/visit.ts';
import { LocationPredicates, matchingStores } from './location-filters.ts';
import { savedAddressView, storeView } from './location-view.ts';

const MAX_IDS = 100;

export const LookupLocationsRequest = Type.Object({
  ids: Type.Array(Id, { minItems: 1, description: 'Ids of stores and of saved addresses.' }),
  ...LocationPredicates.properties,
  context: Type.Optional(Context),
  signals: PASSIVE_FIELDS.signals,
});

export function lookupLocations(visit: Visit, request: Static<typeof LookupLocationsRequest>): object {
  const ids = [...new Set(request.ids)];
  const matching = new Set(matchingStores(visit, request));
  const locations: object[] = [];
  const addresses: object[] = [];
  const messages: Message[] = [];
  for (const id of ids.slice(0, MAX_IDS)) {
    const store = visit.shop.stores.getPublic(id);
    const address = visit.shopper?.addresses.find((saved) => saved.id === id);
    if (store && matching.has(store)) locations.push({ ...storeView(store, visit.now), inputs: [{ id }] });
    if (address) addresses.push({ ...savedAddressView(address), inputs: [{ id }] });
    if (!store && !address) messages.push(info('not_found', `There is no location with the id ${id}.`));
  }
  if (ids.length > MAX_IDS) {
    const content = `Only the first ${MAX_IDS} ids were looked up; ${ids.length - MAX_IDS} were skipped.`;
    messages.push(info('batch_limit_applied', content));
  }
  return { locations, buyer_address_locations: unlessEmpty(addresses), messages: unlessEmpty(messages) };
}
