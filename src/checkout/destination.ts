import { choosePlace, type Hints, type Method, type Place } from '../locations/place.ts';
import { byPreference } from '../locations/saved-places.ts';
import type { Store } from '../locations/store.ts';
import { error, type Message } from '../messages.ts';
import type { DeliveryAddress } from '../orders/order.ts';
import { knownFields } from '../shop/request-fields.ts';
import type { Visit } from '../shop/visit.ts';
import { type FulfillmentMethod, WrittenAddress } from './checkout-request.ts';
import type { Checkout } from './checkout-store.ts';

export const METHOD_PATH = '$.fulfillment.methods[0]';
export const DESTINATION_PATH = `${METHOD_PATH}.selected_destination_id`;

const METHODS_BY_TYPE = new Map<string, Method>([
  ['pickup', 'pickup'],
  ['curbside', 'pickup'],
  ['shipping', 'delivery'],
  ['delivery', 'delivery'],
]);

export type Destination = Pick<Checkout, 'place' | 'address'>;

/** Where the request's method sends the order, or why it cannot. `current` is where it would go otherwise. */
export function chooseDestination(
  visit: Visit,
  method: FulfillmentMethod,
  current: Destination,
): Destination | Message {
  const asked = methodAskedFor(visit, method, current);
  if (asked === 'pickup') return choosePickup(visit, method, current);
  if (asked === 'delivery') return chooseDelivery(visit, method, current);
  const content = 'The methods are "pickup", and "shipping" for home delivery.';
  return error('fulfillment_method_not_supported', content, 'recoverable', `${METHOD_PATH}.type`);
}

/** A request need not give the type: its destination tells, and with none the method stays. */
export function methodAskedFor({ shop }: Visit, method: FulfillmentMethod, { place }: Destination): Method | undefined {
  if (method.type) return METHODS_BY_TYPE.get(method.type.toLowerCase());
  const id = destinationIdOf(method);
  if (id) return shop.stores.getPublic(id) ? 'pickup' : 'delivery';
  const hasAddress = method.destinations?.some(({ street_address, postal_code }) => street_address || postal_code);
  return hasAddress ? 'delivery' : place.method;
}

/** A destination that stands alone is the one that is meant. */
function destinationIdOf({ selected_destination_id: id, destinations = [] }: FulfillmentMethod): string | undefined {
  return id || (destinations.length === 1 ? destinations[0]?.id : undefined);
}

export function awaitingAddress({ storeId }: Place): Destination {
  return { place: { storeId, method: 'delivery', messages: [] }, address: undefined };
}

function choosePickup({ shop }: Visit, method: FulfillmentMethod, { place }: Destination): Destination | Message {
  const { stores } = shop;
  // An agent that changes only the type still lists the address that was to be delivered to.
  const id = method.selected_destination_id || stores.getPublic(destinationIdOf(method) ?? '')?.id;
  if (!id && place.method === 'pickup') return { place };
  const store = id ? stores.getPublic(id) : (stores.getPublic(place.storeId) ?? stores.public[0]);
  if (store) return { place: { storeId: store.id, method: 'pickup', messages: [] } };
  return id
    ? error('location_not_found', 'There is no pickup store with that id.', 'recoverable', DESTINATION_PATH)
    : error('pickup_not_supported', 'This shop only delivers.', 'recoverable', `${METHOD_PATH}.type`);
}

function chooseDelivery(visit: Visit, method: FulfillmentMethod, current: Destination): Destination | Message {
  const { shop, shopper } = visit;
  if (!shop.stores.delivers) {
    return error('delivery_not_supported', 'This shop does not deliver.', 'recoverable', `${METHOD_PATH}.type`);
  }
  const saved = byPreference(shopper?.addresses ?? []);
  const written = (method.destinations ?? []).map((given, index) => ({
    ...(knownFields(WrittenAddress, given) as DeliveryAddress),
    id: given.id ?? `destination_${index + 1}`,
  }));
  const unsaved = written.filter(({ id }) => !saved.some((entry) => entry.id === id));
  const id = method.selected_destination_id || (written.length === 1 ? written[0] : unsaved[0])?.id;
  if (id === undefined) {
    if (current.place.method === 'delivery') return current;
    const usable = saved.find(({ address }) => shop.stores.deliveringTo(address));
    if (usable) return chooseDelivery(visit, { selected_destination_id: usable.id }, current);
    return awaitingAddress(current.place);
  }

  const own = saved.find((entry) => entry.id === id);
  const address = own ? undefined : [...written, current.address].find((entry) => entry?.id === id);
  const target = own?.address ?? address;
  if (!target) return error('location_not_found', 'There is no address with that id.', 'recoverable', DESTINATION_PATH);
  if (!target.postal_code) {
    const content = 'The destination needs a postal_code, beside its street_address.';
    return error('address_incomplete', content, 'recoverable', `${METHOD_PATH}.destinations`);
  }
  const store = shop.stores.deliveringTo(target);
  if (!store) return undeliverable();
  const to = own ? { addressId: id } : { postalCode: target.postal_code };
  return { place: { storeId: store.id, method: 'delivery', ...to, messages: [] }, address };
}

export function undeliverable(): Message {
  const content = 'No store delivers to that address. Choose another address, or pickup.';
  return error('address_undeliverable', content, 'recoverable', DESTINATION_PATH);
}

/** Follows a context whose hints are new. One that says nothing new does not move the order. */
export function followContext(visit: Visit, { place, address, context }: Checkout, hints: Hints = {}): Destination {
  const keyOf = ({ location, buyer_address_location, postal_code }: Hints): string =>
    [location, buyer_address_location, postal_code].join(' ').trimEnd();
  if (!keyOf(hints) || keyOf(hints) === keyOf(context ?? {})) return { place, address };
  return { place: choosePlace(visit.shop.stores, hints, visit.shopper) ?? place };
}

export function isSamePlace(a: Place, b: Place): boolean {
  return (['storeId', 'method', 'addressId', 'postalCode'] as const).every((field) => a[field] === b[field]);
}

/** The address that is delivered to, saved or written. */
export function addressOf({ shopper }: Visit, { place, address }: Destination): Checkout['address'] {
  if (place.method === 'pickup') return undefined;
  const saved = shopper?.addresses.find(({ id }) => id === place.addressId);
  return saved ? { ...saved.address, id: saved.id } : address;
}

export function deliversTo({ shop }: Visit, store: Store, address: DeliveryAddress): boolean {
  return shop.stores.reachOfAddress(address).some((reach) => reach.delivers && reach.store === store);
}
