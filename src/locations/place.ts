import { info, type Message, warning } from '../messages.ts';
import type { StoreDirectory } from './directory.ts';
import { byPreference, type SavedAddress, type SavedPlaces } from './saved-places.ts';
import type { Address, Store } from './store.ts';

export type Method = 'pickup' | 'delivery';

/** The location hints of a request's `context`. */
export interface Hints {
  location?: string;
  buyer_address_location?: string;
  postal_code?: string;
  address_region?: string;
  address_country?: string;
}

/** The store that fills a request, and how the goods reach the shopper. */
export interface Place {
  storeId: string;
  method: Method;
  /** The saved address that is delivered to. */
  addressId?: string;
  /** The postal code that is delivered to, where no saved address is. */
  postalCode?: string;
  /** Set when a hint could not be honoured, so that this is the next best place. */
  isFallback?: true;
  /** What the reply must say of the choice. They never name a saved address: a cart's link shows them too. */
  messages: Message[];
}

export function describePlace(store: Store, method: Method): string {
  if (method === 'pickup') return `pickup at ${store.name}`;
  return store.pickup ? `delivery from ${store.name}` : 'delivery';
}

/** A store id means pickup; a saved address or a postal code means delivery. Nothing when the shop has no store. */
export function choosePlace(stores: StoreDirectory, hints: Hints, saved: SavedPlaces | undefined): Place | undefined {
  if (!stores.defaultStore) return undefined;
  const messages: Message[] = [];
  const place = followHints(stores, hints, saved, messages) ?? usualPlace(stores, saved, messages);
  const isFallback = messages.some((message) => message.type === 'warning') || undefined;
  return { ...place, isFallback, messages };
}

type Choice = Omit<Place, 'messages'>;

function followHints(
  stores: StoreDirectory,
  hints: Hints,
  saved: SavedPlaces | undefined,
  messages: Message[],
): Choice | undefined {
  const savedAddress = (id: string): SavedAddress | undefined => saved?.addresses.find((entry) => entry.id === id);
  if (hints.location) {
    if (stores.getPublic(hints.location)) return { storeId: hints.location, method: 'pickup' };
    // Agents that know nothing of the grocery guide's extension send a saved address here.
    const address = savedAddress(hints.location);
    if (address) return deliverTo(stores, address.address, { addressId: address.id }, messages);
    messages.push(warning('location_not_found', 'There is no pickup store with that id.', '$.context.location'));
  }
  if (hints.buyer_address_location) {
    const address = savedAddress(hints.buyer_address_location);
    if (address) return deliverTo(stores, address.address, { addressId: address.id }, messages);
    const content = saved ? 'The linked account has no such saved address.' : 'Saved addresses need a linked account.';
    messages.push(warning('location_not_found', content, '$.context.buyer_address_location'));
  }
  return hints.postal_code ? deliverTo(stores, hints, { postalCode: hints.postal_code }, messages) : undefined;
}

function deliverTo(
  stores: StoreDirectory,
  address: Address,
  target: Pick<Place, 'addressId' | 'postalCode'>,
  messages: Message[],
): Choice {
  const delivering = stores.deliveringTo(address);
  if (delivering) return { storeId: delivering.id, method: 'delivery', ...target };

  const nearest = stores.reachOfAddress(address).find(({ store }) => store.pickup)?.store;
  const store = nearest ?? (stores.defaultStore as Store);
  const instead = nearest ? ` Prices and stock are for pickup at ${nearest.name}.` : '';
  const where = target.postalCode ? `postal code ${target.postalCode}` : 'that address';
  messages.push(
    stores.delivers
      ? warning('address_undeliverable', `No store delivers to ${where}.${instead}`)
      : warning('delivery_not_supported', `This shop does not deliver.${instead}`),
  );
  return atStore(store);
}

function atStore(store: Store): Choice {
  return { storeId: store.id, method: store.pickup ? 'pickup' : 'delivery' };
}

/** The shopper's preferred address, else their preferred store, else the default store. */
function usualPlace(stores: StoreDirectory, saved: SavedPlaces | undefined, messages: Message[]): Choice {
  const [address] = byPreference(saved?.addresses ?? []);
  const delivering = address && stores.deliveringTo(address.address);
  const ownStore = byPreference(saved?.stores ?? []).find(({ id }) => stores.getPublic(id));
  const store = delivering ?? stores.get(ownStore?.id ?? '') ?? (stores.defaultStore as Store);
  const choice: Choice = delivering ? { storeId: store.id, method: 'delivery', addressId: address.id } : atStore(store);
  const target = delivering ? ' to the preferred saved address' : '';
  messages.push(info('default_location', `Prices and stock are for ${describePlace(store, choice.method)}${target}.`));
  return choice;
}
