import type { FulfillmentMethod } from '../../checkout/checkout-request.ts';
import type { Checkout } from '../../checkout/checkout-store.ts';
import { chooseDestination } from '../../checkout/destination.ts';
import { byPreference, type SavedAddress } from '../../locations/saved-places.ts';
import type { Visit } from '../../shop/visit.ts';
import { FormText } from './form-text.ts';
import { Refused } from './steps.ts';

export const TYPED_ADDRESS_ID = 'typed_on_page';

export const ADDRESS_LENGTHS = {
  street_address: 300,
  extended_address: 300,
  address_locality: 100,
  postal_code: 20,
};

/** The saved addresses that some store delivers to, the preferred one first. */
export function usableAddresses({ shop, shopper }: Visit): SavedAddress[] {
  return byPreference(shopper?.addresses ?? []).filter(({ address }) => shop.stores.deliveringTo(address));
}

/** Takes a store, a known address or a typed one. Throws `Refused`. */
export function applyPlace(checkout: Checkout, visit: Visit, fields: Record<string, string>): void {
  const { store, address } = fields;
  const [field, method]: [string, FulfillmentMethod] =
    store !== undefined
      ? ['store', { type: 'pickup', selected_destination_id: store }]
      : address !== undefined
        ? ['address', { type: 'shipping', selected_destination_id: address || knownAddressId(checkout, visit) }]
        : ['postal_code', { type: 'shipping', destinations: [typedAddress(fields)] }];
  const before = checkout.place;
  const chosen = chooseDestination(visit, method, checkout);
  if (!('place' in chosen)) throw new Refused(fields, { [field]: chosen.content });
  Object.assign(checkout, { place: chosen.place, address: chosen.address });
  // Stores share slot ids, so a time that was chosen at one must not turn into a time at another.
  if (before.storeId !== chosen.place.storeId || before.method !== chosen.place.method) checkout.slotId = undefined;
}

/** What "your saved address" stands for, to someone who may not see which it is. */
export function knownAddressId({ place, address }: Checkout, visit: Visit): string | undefined {
  const given = address?.street_address && address.id !== TYPED_ADDRESS_ID ? address.id : undefined;
  return place.addressId ?? given ?? usableAddresses(visit)[0]?.id;
}

function typedAddress(fields: Record<string, string>): Record<string, string> {
  const form = new FormText(fields);
  const parts = Object.entries(ADDRESS_LENGTHS).map(([name, length]) => [name, form.read(name, length)] as const);
  const address = Object.fromEntries(parts.filter(([, text]) => text));
  if (!address.street_address) form.problems.street_address = 'Give the street and the house number.';
  if (!address.postal_code) form.problems.postal_code = 'Give the postal code.';
  if (!form.isSound) throw new Refused(fields, form.problems);
  return { ...address, id: TYPED_ADDRESS_ID };
}
