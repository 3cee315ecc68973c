import Type, { type Static, type TString } from 'typebox';
import { InvalidInput, NoSuchThing, UserError } from '../errors.ts';
import type { ShopperDetails } from '../identity/shoppers.ts';
import { countryCode, normalPostalCode } from '../locations/places.ts';
import type { SavedAddress, SavedPlace, SavedPlaces } from '../locations/saved-places.ts';
import type { Address } from '../locations/store.ts';
import { newId } from '../secrets.ts';
import type { Shop } from '../shop/shop.ts';

/** Of each kind. Agents are shown fewer. */
export const MAX_KEPT_PLACES = 50;

export function shortText(description?: string): TString {
  return Type.String({ maxLength: 200, description });
}

export const GivenAddress = Type.Object(
  {
    street_address: shortText(),
    extended_address: Type.Optional(shortText()),
    address_locality: Type.Optional(shortText()),
    address_region: Type.Optional(shortText()),
    postal_code: shortText(),
    address_country: Type.Optional(shortText("A code or an English name; the shop's country by default.")),
  },
  { additionalProperties: false },
);

export type GivenAddress = Static<typeof GivenAddress>;

/** On one line and without stray spaces; nothing if it is blank. */
export function tidy(text: string | null | undefined): string | undefined {
  return text?.replace(/[\s\p{Cc}]+/gu, ' ').trim() || undefined;
}

function checkedAddress(shop: Shop, given: GivenAddress, path: string): Address {
  const [street, code] = [tidy(given.street_address), tidy(given.postal_code)];
  const country = countryCode(tidy(given.address_country) ?? shop.settings.country);
  if (!street) throw new InvalidInput(`${path}.street_address`, 'must not be blank.');
  if (!code) throw new InvalidInput(`${path}.postal_code`, 'must not be blank.');
  if (!country) throw new InvalidInput(`${path}.address_country`, 'must be a code such as US, or an English name.');
  return {
    street_address: street,
    extended_address: tidy(given.extended_address),
    address_locality: tidy(given.address_locality),
    address_region: tidy(given.address_region),
    address_country: country,
    postal_code: normalPostalCode(country, code),
  };
}

type NamedAddress = Pick<SavedAddress, 'name' | 'address'>;

/** `path` is where the address stands in the input, for errors. */
export function checkedPlace(shop: Shop, name: string | undefined, given: GivenAddress, path: string): NamedAddress {
  const address = checkedAddress(shop, given, path);
  return { name: tidy(name) ?? (address.street_address as string), address };
}

export function findTwin({ addresses }: SavedPlaces, { name, address }: NamedAddress): SavedAddress | undefined {
  return addresses.find((saved) => saved.name === name && JSON.stringify(saved.address) === JSON.stringify(address));
}

export function newAddressId(): string {
  return newId('addr');
}

function add<Place extends SavedPlace>(places: Place[], place: Place, plural: string): void {
  if (places.length >= MAX_KEPT_PLACES) throw new UserError(`You can save ${MAX_KEPT_PLACES} ${plural} at most.`);
  places.push(place);
}

function savedPlace(details: ShopperDetails, list: keyof SavedPlaces, id: string): SavedPlace {
  const saved = details[list].find((place) => place.id === id);
  if (!saved) throw new NoSuchThing('That is no longer saved in your account.');
  return saved;
}

/** Changes the address with that id. With no id it adds one, unless the same is there, as after a double click. */
export function saveAddress(details: ShopperDetails, id: string | undefined, place: NamedAddress): void {
  if (id) Object.assign(savedPlace(details, 'addresses', id), place);
  else if (!findTwin(details, place)) {
    add(details.addresses, { id: newAddressId(), ...place, usedAt: Date.now() }, 'addresses');
  }
}

export function saveStore(shop: Shop, details: ShopperDetails, id: string): void {
  if (!shop.stores.getPublic(id)) throw new UserError('Choose one of the stores in the list.');
  if (!details.stores.some((store) => store.id === id)) add(details.stores, { id, usedAt: Date.now() }, 'stores');
}

export function preferPlace(details: ShopperDetails, list: keyof SavedPlaces, id: string): void {
  const chosen = savedPlace(details, list, id);
  for (const place of details[list]) place.preferred = place === chosen || undefined;
}

export function removePlace(details: ShopperDetails, list: keyof SavedPlaces, id: string): void {
  Object.assign(details, { [list]: details[list].filter((place) => place.id !== id) });
}
