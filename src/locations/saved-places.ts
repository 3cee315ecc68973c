import type { Address } from './store.ts';

/** The most stores, and the most addresses, that an agent is shown. */
export const MAX_SAVED_PLACES = 10;

export interface SavedPlace {
  id: string;
  preferred?: boolean;
  /** When a cart last used it, or else when it was saved. */
  usedAt: number;
}

export interface SavedAddress extends SavedPlace {
  name: string;
  address: Address;
}

/** A shopper's own stores and delivery addresses. */
export interface SavedPlaces {
  stores: SavedPlace[];
  addresses: SavedAddress[];
}

/** The preferred one first, then the most recently used. */
export function byPreference<Place extends SavedPlace>(places: Place[]): Place[] {
  return places.toSorted((a, b) => Number(b.preferred ?? false) - Number(a.preferred ?? false) || b.usedAt - a.usedAt);
}
