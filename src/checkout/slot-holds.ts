import { hasUnverifiedEmail } from '../accounts/passwords.ts';
import { releaseClaims, slotPool, usageFrom } from '../claims/claims.ts';
import { reservePlace } from '../claims/reservation.ts';
import { serviceAt } from '../settings/schema.ts';
import type { Shop } from '../shop/shop.ts';
import type { StoreVisit, Visit } from '../shop/visit.ts';
import type { Database, Sql } from '../storage/database.ts';
import { MINUTE_MS } from '../time.ts';
import type { Checkout } from './checkout-store.ts';
import { bookableSlots, type Slot } from './slots.ts';

/** A shopper holds one place, however many checkouts they open. */
function holderOf({ id, shopperId }: Checkout): string {
  return `hold ${shopperId ?? id}`;
}

export function capacityOf({ shop, place }: StoreVisit): number {
  return serviceAt(shop.settings, place.storeId, place.method).capacity;
}

export function unvouchedShareOf({ settings }: Shop): number {
  return settings.checkout.unverified_share_percent / 100;
}

/** Anyone can sign up, so an account counts once its e-mail address is confirmed. */
export async function isVouchedFor(sql: Sql, { shopper, platform }: Visit): Promise<boolean> {
  if (platform?.isApproved) return true;
  return shopper !== undefined && !(await hasUnverifiedEmail(sql, shopper.id));
}

/** The slots that have a place for this checkout. */
export async function openSlots(sql: Sql, visit: StoreVisit, checkout: Checkout): Promise<Slot[]> {
  const capacity = capacityOf(visit);
  const slots = capacity > 0 ? bookableSlots(visit) : [];
  if (!slots[0]) return [];
  const first = slotPool(visit.store.id, visit.place.method, slots[0].start);
  const usage = await usageFrom(sql, first, holderOf(checkout));
  const full = new Set(usage.filter(({ used }) => used >= capacity).map(({ position }) => position));
  return slots.filter(({ start }) => !full.has(start));
}

export async function dropHold(tx: Sql, checkout: Checkout): Promise<void> {
  if (checkout.holdsSlot || checkout.shopperId) await releaseClaims(tx, holderOf(checkout));
  checkout.holdsSlot = undefined;
}

/** Keeps a place for some minutes, if there is one to spare. The checkout can go on without it. */
export async function holdSlot(
  database: Database,
  tx: Sql,
  visit: StoreVisit,
  checkout: Checkout,
  slot: Slot,
): Promise<void> {
  const { shop, store, place, now } = visit;
  await dropHold(tx, checkout);
  const until = now + Math.round(shop.settings.checkout.slot_hold_minutes * MINUTE_MS);
  const limited = { ...slotPool(store.id, place.method, slot.start), kind: 'slot' as const, limit: capacityOf(visit) };
  const claimant = { holder: holderOf(checkout), unvouched: !(await isVouchedFor(tx, visit)) };
  checkout.holdsSlot = true;
  await reservePlace(database, tx, claimant, { ...limited, until }, unvouchedShareOf(shop));
}
