import type { SavedAddress } from '../locations/saved-places.ts';
import { AMENITIES, type Amenity, type Store } from '../locations/store.ts';
import { unlessEmpty } from '../messages.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';

export function amenitiesOf(store: Store): Record<string, { description: string }> {
  const names: Amenity[] = ['in_store_pickup', ...(store.amenities ?? [])];
  return Object.fromEntries(names.map((name) => [AMENITIES[name].id, { description: AMENITIES[name].description }]));
}

/** An exception can reach into the next local day, and the world's last time zone is twelve hours behind UTC. */
const EXCEPTION_AFTERLIFE_MS = 36 * HOUR_MS;

const views = new WeakMap<Store, { day: number; view: object }>();

/** It changes only as special hours pass, so it is made once a day. */
export function storeView(store: Store, now: number): object {
  const day = Math.floor((now - EXCEPTION_AFTERLIFE_MS) / DAY_MS);
  const known = views.get(store);
  if (known?.day === day) return known.view;
  const earliest = new Date(day * DAY_MS).toISOString().slice(0, 10);
  const view = {
    id: store.id,
    name: store.name,
    address: store.address,
    geo: store.geo,
    amenities: amenitiesOf(store),
    hours: store.hours,
    exception_hours: unlessEmpty(store.exceptionHours?.filter((rule) => rule.valid_through >= earliest) ?? []),
    timezone: store.timeZone,
  };
  views.set(store, { day, view });
  return view;
}

export function savedAddressView({ id, name, address }: SavedAddress): object {
  return { id, name, address };
}
