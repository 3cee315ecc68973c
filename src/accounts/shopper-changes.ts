import Type, { type Static, type TOptional, type TUnsafe } from 'typebox';
import { InvalidInput } from '../errors.ts';
import type { ShopperDetails } from '../identity/shoppers.ts';
import type { SavedAddress, SavedPlace } from '../locations/saved-places.ts';
import type { Shop } from '../shop/shop.ts';
import {
  checkedPlace,
  findTwin,
  GivenAddress,
  MAX_KEPT_PLACES,
  newAddressId,
  shortText,
  tidy,
} from './saved-places.ts';

function clearable(): TOptional<TUnsafe<string | null>> {
  return Type.Optional(Type.Unsafe<string | null>({ ...shortText(), type: ['string', 'null'] }));
}

const CLOSED = { additionalProperties: false };
const LIST = { maxItems: MAX_KEPT_PLACES, description: 'Replaces the whole list.' };
const preferred = Type.Optional(Type.Boolean());

const Place = Type.Object(
  {
    id: Type.Optional(Type.String({ minLength: 1, maxLength: 100, description: 'Yours, or else one is made.' })),
    name: Type.Optional(shortText('Such as "Home"; the street by default.')),
    address: GivenAddress,
    preferred,
  },
  CLOSED,
);

/** What is left out stays as it is; `null` or a blank clears a text. */
export const ShopperChanges = Type.Object(
  {
    first_name: clearable(),
    last_name: clearable(),
    phone: clearable(),
    is_member: Type.Optional(Type.Boolean({ description: 'Members pay member prices.' })),
    member_number: clearable(),
    addresses: Type.Optional(Type.Array(Place, LIST)),
    stores: Type.Optional(Type.Array(Type.Object({ id: shortText('The store code.'), preferred }, CLOSED), LIST)),
  },
  CLOSED,
);

export type ShopperChanges = Static<typeof ShopperChanges>;

const TEXTS = {
  first_name: 'firstName',
  last_name: 'lastName',
  phone: 'phone',
  member_number: 'memberNumber',
} as const;

export function applyChanges(shop: Shop, details: ShopperDetails, changes: ShopperChanges): void {
  for (const name of Object.keys(TEXTS) as (keyof typeof TEXTS)[]) {
    if (changes[name] !== undefined) details[TEXTS[name]] = tidy(changes[name]);
  }
  details.isMember = changes.is_member ?? details.isMember;
  if (changes.addresses) {
    const addresses = changes.addresses.map((given, index) => addressOf(shop, details, given, `$.addresses[${index}]`));
    details.addresses = replacing(details.addresses, addresses, '$.addresses');
  }
  if (changes.stores) {
    const unknown = changes.stores.findIndex(({ id }) => !shop.stores.get(id));
    if (unknown >= 0) throw new InvalidInput(`$.stores[${unknown}].id`, "is not the code of one of the shop's stores.");
    details.stores = replacing(details.stores, changes.stores, '$.stores');
  }
}

type Unused<Saved> = Omit<Saved, 'usedAt'>;

/** An address that is sent again without an id keeps the one it has, which carts and agents remember. */
function addressOf(shop: Shop, saved: ShopperDetails, given: Static<typeof Place>, path: string): Unused<SavedAddress> {
  const place = checkedPlace(shop, given.name, given.address, `${path}.address`);
  return { id: given.id ?? findTwin(saved, place)?.id ?? newAddressId(), ...place, preferred: given.preferred };
}

function replacing<Next extends Unused<SavedPlace>>(
  old: SavedPlace[],
  next: Next[],
  path: string,
): (Next & SavedPlace)[] {
  const now = Date.now();
  return next.map((place, index) => {
    const earlier = next.slice(0, index);
    if (earlier.some(({ id }) => id === place.id)) throw new InvalidInput(`${path}[${index}]`, 'is listed twice.');
    if (place.preferred && earlier.some((other) => other.preferred)) {
      throw new InvalidInput(`${path}[${index}].preferred`, 'may be true for one entry only.');
    }
    return { ...place, usedAt: old.find(({ id }) => id === place.id)?.usedAt ?? now };
  });
}
