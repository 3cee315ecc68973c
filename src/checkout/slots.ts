import { DateTime } from 'luxon';
import type { StoreDirectory } from '../locations/directory.ts';
import { MINUTES_PER_DAY, openSpans } from '../locations/hours.ts';
import type { Method } from '../locations/place.ts';
import { type Store, WEEKDAYS } from '../locations/store.ts';
import { serviceAt } from '../settings/schema.ts';
import type { StoreVisit } from '../shop/visit.ts';
import { MINUTE_MS } from '../time.ts';

const USUAL_HOURS = WEEKDAYS.map((day) => ({ day, opens: '08:00', closes: '20:00' }));
const TWELVE_HOUR_COUNTRIES = new Set(['US', 'CA', 'AU', 'NZ', 'IN', 'PH']);

export interface Slot {
  /** Such as `pickup_2027-01-02T16:00-06:00`. */
  id: string;
  start: number;
  end: number;
  /** In the store's time: "Sat, Jan 2" and "4:00 PM to 5:00 PM". */
  day: string;
  time: string;
}

/** A shop has a new directory whenever its stores or settings change, which empties this. */
const calendars = new WeakMap<StoreDirectory, Map<string, { from: number; until: number; slots: Slot[] }>>();

/** The slots that are not too soon and not too far ahead, in order. Some may be full. */
export function bookableSlots({ shop, store, place: { method }, now }: StoreVisit): Slot[] {
  const service = serviceAt(shop.settings, store.id, method);
  const byService = calendars.get(shop.stores) ?? new Map();
  calendars.set(shop.stores, byService);
  const key = `${method} ${store.id}`;
  let calendar = byService.get(key);
  if (!calendar || now < calendar.from || now >= calendar.until) {
    const today = DateTime.fromMillis(now, { zone: store.timeZone, locale: 'en-US' }).startOf('day');
    const clock = TWELVE_HOUR_COUNTRIES.has(shop.stores.countryOf(store.address)) ? 'h:mm a' : 'HH:mm';
    const slots = Array.from({ length: service.days_ahead }, (_, days) =>
      slotsOn(store, method, today.plus({ days }), service.slot_minutes, clock),
    ).flat();
    calendar = { from: today.toMillis(), until: today.plus({ days: 1 }).startOf('day').toMillis(), slots };
    byService.set(key, calendar);
  }
  const earliest = now + service.lead_minutes * MINUTE_MS;
  return (calendar.slots as Slot[]).filter(({ start }) => start >= earliest);
}

/** Slots follow the clock on the wall, so an hour that a clock change skips has none. */
function slotsOn(store: Store, method: Method, day: DateTime, length: number, clock: string): Slot[] {
  const at = (minutes: number): DateTime =>
    minutes === MINUTES_PER_DAY
      ? day.plus({ days: 1 }).startOf('day')
      : day.set({ hour: Math.floor(minutes / 60), minute: minutes % 60 });
  const spans = openSpans({ hours: store.hours ?? USUAL_HOURS, exceptionHours: store.exceptionHours }, day);
  const slots: Slot[] = [];
  for (const [opens, closes] of spans.sort(([a], [b]) => a - b)) {
    // What is left before closing is a slot of its own if it is half as long as the others.
    for (let minute = opens; minute === opens || minute + length / 2 <= closes; minute += length) {
      const [start, end] = [at(minute), at(Math.min(minute + length, closes))];
      if (end <= start || start.toMillis() < (slots.at(-1)?.end ?? 0)) continue;
      slots.push({
        id: `${method}_${start.toFormat("yyyy-MM-dd'T'HH:mmZZ")}`,
        start: start.toMillis(),
        end: end.toMillis(),
        day: start.toFormat('ccc, LLL d'),
        time: `${start.toFormat(clock)} to ${end.toFormat(clock)}`,
      });
    }
  }
  return slots;
}

export function describeSlot(method: Method, { day, time }: Pick<Slot, 'day' | 'time'>): string {
  return `${method === 'pickup' ? 'Pickup' : 'Delivery'} on ${day}, ${time}`;
}
