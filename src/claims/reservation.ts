import { STOCK_SCALE } from '../catalog/product.ts';
import type { Database, Sql } from '../storage/database.ts';
import { addClaim, type Pool, releaseClaims, usageOf, vouchForClaims } from './claims.ts';
import { claimedOf, editHolds, pickedSince, type StockCount, type StockHold } from './stock-holds.ts';

/** All that one order holds. It is stored with the order, so that exactly this is given back. */
export interface Reservation {
  holder: string;
  storeId: string;
  /** Thousandths, by item id. */
  stock: [itemId: string, amount: number][];
  /** Unpaid, for a buyer whom nobody vouches for. Such orders together get only a share of anything. */
  unvouched: boolean;
  /** Its place among the buyer's open unpaid orders. */
  unpaid?: Pool;
}

export interface Limited extends Pool {
  kind: 'slot' | 'code' | 'unpaid';
  limit: number;
  until?: number;
  /** One buyer's own, so that there is nobody to leave a share to. */
  isPersonal?: boolean;
}

export interface Limits {
  countOf(itemId: string): StockCount | undefined;
  pools: Limited[];
  /** From 0 to 1. */
  unvouchedShare: number;
}

/** Thrown, so that the transaction gives back what it had claimed so far. */
export class Shortage extends Error {
  readonly kind: Limited['kind'] | 'stock' | 'share';

  constructor(kind: Shortage['kind']) {
    super(`There is not enough: ${kind}.`);
    this.kind = kind;
  }
}

function exceedsShare(taken: number, whole: number, share: number): boolean {
  return taken > Math.ceil(whole * share);
}

/** Claims one place in a pool, or says what stands in the way. */
export async function reservePlace(
  database: Database,
  tx: Sql,
  { holder, unvouched }: Pick<Reservation, 'holder' | 'unvouched'>,
  { kind, limit, until, isPersonal, ...pool }: Limited,
  unvouchedShare: number,
): Promise<Shortage['kind'] | undefined> {
  await database.lock(tx, `${pool.pool} ${pool.position}`);
  const usage = await usageOf(tx, pool);
  if (usage.used >= limit) return kind;
  if (unvouched && !isPersonal && exceedsShare(usage.unvouched + 1, limit, unvouchedShare)) return 'share';
  await addClaim(tx, pool, holder, { unvouched, until });
  return undefined;
}

/** Claims everything, or throws `Shortage`. */
export async function reserve(database: Database, tx: Sql, reservation: Reservation, limits: Limits): Promise<void> {
  const { storeId, unvouched } = reservation;
  const amounts = new Map(reservation.stock);
  await editHolds(tx, storeId, [...amounts.keys()], (hold, itemId) => {
    const count = limits.countOf(itemId);
    addToHold(hold, amounts.get(itemId) as number, unvouched);
    if (!count) return;
    if (claimedOf(hold, count) > count.amount) throw new Shortage('stock');
    // The share is of what paid and vouched-for orders have left, in whole pieces.
    const left = count.amount - claimedOf(hold, count) + hold.unvouched;
    if (unvouched && exceedsShare(hold.unvouched / STOCK_SCALE, left / STOCK_SCALE, limits.unvouchedShare)) {
      throw new Shortage('share');
    }
  });
  for (const limited of limits.pools) {
    const lacking = await reservePlace(database, tx, reservation, limited, limits.unvouchedShare);
    if (lacking) throw new Shortage(lacking);
  }
}

function addToHold(hold: StockHold, amount: number, unvouched: boolean): void {
  hold.held += amount;
  if (unvouched) hold.unvouched += amount;
}

/** Gives back the stock that is still held, the slot and the codes. */
export async function release(tx: Sql, reservation: Reservation): Promise<void> {
  await settleStock(tx, reservation, [], () => undefined);
  await releaseClaims(tx, reservation.holder);
}

/** Once staff accept the order, or it is paid, it no longer counts against the unverified buyers' share. */
export async function vouchFor(tx: Sql, reservation: Reservation): Promise<void> {
  if (!reservation.unvouched) return;
  const amounts = new Map(reservation.stock);
  await editHolds(tx, reservation.storeId, [...amounts.keys()], (hold, itemId) => {
    hold.unvouched -= amounts.get(itemId) as number;
  });
  await vouchForClaims(tx, reservation.holder);
  reservation.unvouched = false;
}

/** Ends the hold on stock, and records what was really taken off the shelves. */
export async function settleStock(
  tx: Sql,
  reservation: Reservation,
  picked: Reservation['stock'],
  countOf: Limits['countOf'],
): Promise<void> {
  const [held, taken] = [new Map(reservation.stock), new Map(picked)];
  await editHolds(tx, reservation.storeId, [...held.keys(), ...taken.keys()], (hold, itemId) => {
    addToHold(hold, -(held.get(itemId) ?? 0), reservation.unvouched);
    const count = taken.has(itemId) ? countOf(itemId) : undefined;
    if (!count) return;
    hold.picked = pickedSince(hold, count) + (taken.get(itemId) as number);
    hold.picked_at = Math.max(Date.now(), count.at + 1);
  });
  reservation.stock = [];
}

/** Adds up amounts of the same item, as a piece and loose weight of it are. */
export function stockByItem(amounts: Reservation['stock']): Reservation['stock'] {
  const sums = new Map<string, number>();
  for (const [itemId, amount] of amounts) sums.set(itemId, (sums.get(itemId) ?? 0) + amount);
  return [...sums];
}
