import { LRUCache } from 'lru-cache';
import { type Settings, serviceAt } from '../settings/schema.ts';
import { countryCode, metresBetween, normalPostalCode, pointOfPostalCode } from './places.ts';
import type { Address, Point, Store } from './store.ts';

/** How one store stands to a place where a shopper is. */
export interface Reach {
  store: Store;
  /** Not known outside the United States, unless the place is given as a point. */
  metres?: number;
  delivers: boolean;
  isNear: boolean;
}

export function hasDeliveryArea(store: Store): boolean {
  return Boolean(store.deliveryPostalCodes?.length || store.deliveryRadius);
}

/** The shop's stores, and which of them serve where. */
export class StoreDirectory {
  readonly all: Store[];
  /** The stores that shoppers can come to. Agents see no others. */
  readonly public: Store[];
  readonly defaultStore: Store | undefined;
  readonly delivers: boolean;
  readonly #byId: Map<string, Store>;
  readonly #settings: Settings;
  readonly #reaches = new LRUCache<string, Reach[]>({ max: 2000 });

  constructor(stores: Store[], settings: Settings) {
    this.all = stores;
    this.public = stores.filter((store) => store.pickup);
    this.delivers = stores.some(hasDeliveryArea);
    this.#byId = new Map(stores.map((store) => [store.id, store]));
    this.#settings = settings;
    this.defaultStore = this.get(settings.locations.default_store ?? '') ?? stores[0];
  }

  get(id: string): Store | undefined {
    return this.#byId.get(id);
  }

  getPublic(id: string): Store | undefined {
    const store = this.#byId.get(id);
    return store?.pickup ? store : undefined;
  }

  /** An address that names no country is in the shop's. */
  countryOf(address: Address | undefined): string {
    const given = address?.address_country;
    return !given || given === this.#settings.country ? this.#settings.country : (countryCode(given) ?? given);
  }

  /** Every store, nearest to the address's postal code first. */
  reachOfAddress(address: Address): Reach[] {
    const country = this.countryOf(address);
    const code = normalPostalCode(country, address.postal_code ?? '');
    const key = `${country} ${code}`;
    let reaches = this.#reaches.get(key);
    if (!reaches) {
      reaches = this.#reach(pointOfPostalCode(country, code), { country, code });
      this.#reaches.set(key, reaches);
    }
    return reaches;
  }

  /** The public stores that deliver to the address or are near it, nearest first. */
  serving(address: Address): Store[] {
    return servingAmong(this.reachOfAddress(address));
  }

  /** The same for a point, of which delivery areas that are lists of postal codes say nothing. */
  servingPoint(point: Point): Store[] {
    return servingAmong(this.#reach(point));
  }

  /** The nearest store that delivers to the address. One that takes no orders comes last. */
  deliveringTo(address: Address): Store | undefined {
    const reaches = this.reachOfAddress(address);
    const isOpen = ({ store, delivers }: Reach): boolean =>
      delivers && serviceAt(this.#settings, store.id, 'delivery').capacity > 0;
    return (reaches.find(isOpen) ?? reaches.find(({ delivers }) => delivers))?.store;
  }

  #reach(point: Point | undefined, postal?: { country: string; code: string }): Reach[] {
    const reaches = this.all.map((store) => {
      const country = this.countryOf(store.address);
      const ownCode = normalPostalCode(country, store.address?.postal_code ?? '');
      const position = point && (store.geo ?? pointOfPostalCode(country, ownCode));
      const metres = point && position && metresBetween(point, position);
      // The shop's country may only be the default one, so a store that names none and has no ZIP code may be anywhere.
      const mayBeAnywhere = !store.address?.address_country && country === 'US' && !/^\d{5}$/.test(ownCode);
      const code = postal && (postal.country === country || mayBeAnywhere) ? postal.code : '';
      const isListed = code !== '' && store.deliveryPostalCodes?.some((area) => covers(area, country, code));
      const shared = sharedStart(ownCode, code);
      return {
        store,
        metres,
        shared,
        delivers: isListed || (metres !== undefined && metres <= (store.deliveryRadius ?? -1)),
        // Without coordinates, postal codes that start alike are the best sign of being near.
        isNear:
          metres === undefined ? shared >= 2 && country !== 'US' : metres <= this.#settings.locations.nearby_km * 1000,
      };
    });
    const far = Number.MAX_SAFE_INTEGER;
    return reaches.sort((a, b) => (a.metres ?? far) - (b.metres ?? far) || b.shared - a.shared);
  }
}

function servingAmong(reaches: Reach[]): Store[] {
  return reaches
    .filter(({ store, delivers, isNear }) => store.pickup && (delivers || isNear))
    .map(({ store }) => store);
}

/** `606*` is a prefix. A district alone, such as `N1`, covers its full codes, and not those of `N10`. */
function covers(area: string, country: string, code: string): boolean {
  const normal = normalPostalCode(country, area);
  if (normal.endsWith('*')) return code.startsWith(normal.slice(0, -1));
  return code.replaceAll(' ', '') === normal.replaceAll(' ', '') || code.startsWith(`${normal} `);
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
