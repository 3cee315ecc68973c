import { byPreference, MAX_SAVED_PLACES } from '../locations/saved-places.ts';
import { isoTime } from '../time.ts';
import type { Review } from './review.ts';
import { describeSlot, type Slot } from './slots.ts';

const SOONEST_OPTIONS = 8;
const NEARBY_STORES = 5;

/** The fulfillment extension's part of a checkout. One store fills the whole order, so there is one method. */
export function fulfillmentView(review: Review): object {
  const { visit, basket, address, slot } = review;
  const { shop, store, place } = visit;
  const line_item_ids = basket.lines.map(({ id }) => id);
  const isPickup = place.method === 'pickup';
  const totals = [{ type: 'total', amount: basket.bill.fee }];
  const options = slotsToOffer(review).map((each) => {
    const [earliest_fulfillment_time, latest_fulfillment_time] = timesOf(each);
    const title = describeSlot(place.method, each);
    return { id: each.id, title, earliest_fulfillment_time, latest_fulfillment_time, totals };
  });
  const types = [shop.stores.public.length > 0 && 'pickup', shop.stores.delivers && 'shipping'];
  return {
    methods: [
      {
        id: 'method_1',
        type: isPickup ? 'pickup' : 'shipping',
        line_item_ids,
        destinations: isPickup ? storeDestinations(review) : addressDestinations(review),
        selected_destination_id: isPickup ? store.id : address?.id,
        groups: [{ id: 'group_1', line_item_ids, options, selected_option_id: slot?.id }],
      },
    ],
    available_methods: types.filter(Boolean).map((type) => ({ type, line_item_ids })),
  };
}

const writtenTimes = new WeakMap<Slot, string[]>();

/** Writing a date is slow, and every checkout at a store offers the same slots. */
function timesOf(slot: Slot): string[] {
  let times = writtenTimes.get(slot);
  if (!times) {
    times = [slot.start, slot.end].map(isoTime);
    writtenTimes.set(slot, times);
  }
  return times;
}

/** A week of slots would crowd a model's context: the soonest, each later day's first, and all of the chosen day. */
function slotsToOffer({ slots, slot: chosen }: Review): Slot[] {
  return slots.filter(
    ({ day }, index) => index < SOONEST_OPTIONS || day !== slots[index - 1]?.day || day === chosen?.day,
  );
}

function storeDestinations({ visit: { shop, store } }: Review): object[] {
  const nearby = shop.stores
    .reachOfAddress(store.address ?? {})
    .map((reach) => reach.store)
    .filter((other) => other.pickup && other !== store);
  return [store, ...nearby]
    .slice(0, NEARBY_STORES)
    .map(({ id, name, address }) => ({ type: 'business_location', id, name, address }));
}

function addressDestinations({ visit: { shopper }, address }: Review): object[] {
  const saved = byPreference(shopper?.addresses ?? [])
    .slice(0, MAX_SAVED_PLACES)
    .filter(({ id }) => id !== address?.id)
    .map((entry) => ({ ...entry.address, id: entry.id }));
  return (address ? [address, ...saved] : saved).map((entry) => ({ type: 'shipping_address', ...entry }));
}
