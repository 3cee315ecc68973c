import type { Shopper } from '../identity/shoppers.ts';
import { choosePlace, type Hints, type Place } from '../locations/place.ts';
import type { Store } from '../locations/store.ts';
import { error, Failure } from '../messages.ts';
import { Till } from '../pricing/till.ts';
import type { RegistryEntry } from '../ucp.ts';
import type { Shop } from './shop.ts';

/** The agent platform through which a shopper came. */
export interface Platform {
  /** Of its profile. */
  url: string;
  /** Whether it proved who it is. Anyone can name a profile. */
  isVerified: boolean;
  isApproved: boolean;
  webhookUrl?: string;
}

/** Whose a cart or a checkout is. */
export interface Owner {
  shopperId?: string;
  platform?: Platform;
}

/** A shopper's is open to that shopper alone, a verified platform's to that platform, and any other to whoever has its id. */
export function isOpenTo<Thing extends Owner>({ shopper, platform }: Visit, thing: Thing | undefined): thing is Thing {
  if (!thing) return false;
  if (thing.shopperId !== undefined) return thing.shopperId === shopper?.id;
  return !thing.platform?.isVerified || (platform?.isVerified === true && platform.url === thing.platform.url);
}

/** Who is asking, of which shop, and when. */
export interface Visit {
  readonly shop: Shop;
  readonly now: number;
  /** Set for a linked account. */
  readonly shopper: Shopper | undefined;
  readonly platform?: Platform;
  /** The payment handlers that the platform's profile lists. */
  readonly platformHandlers?: Record<string, RegistryEntry[]>;
  /** The UCP capabilities and extensions that both sides support. */
  readonly capabilities: ReadonlySet<string>;
}

/** A visit at the store that fills it. */
export interface StoreVisit extends Visit {
  readonly place: Place;
  readonly store: Store;
  readonly till: Till;
}

export function tillAt({ shop, shopper, now }: Visit, { storeId, method }: Pick<Place, 'storeId' | 'method'>): Till {
  return new Till(shop.catalog, {
    storeId,
    method,
    now,
    isMember: shopper?.isMember ?? false,
    holds: shop.holds.at(storeId),
  });
}

/** Goes to the store that the hints choose, or back to an earlier choice while that store is still there. */
export function enterStore(visit: Visit, hints: Hints = {}, earlier?: Place): StoreVisit | undefined {
  const { shop, now, shopper, platform, platformHandlers, capabilities } = visit;
  const place = earlier && shop.stores.get(earlier.storeId) ? earlier : choosePlace(shop.stores, hints, shopper);
  const store = place && shop.stores.get(place.storeId);
  return (
    store && { shop, now, shopper, platform, platformHandlers, capabilities, place, store, till: tillAt(visit, place) }
  );
}

export function noStores(): Failure {
  return new Failure([error('shop_not_open', 'This shop has no stores yet, so it sells nothing.', 'unrecoverable')]);
}
