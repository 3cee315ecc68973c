import { newId } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';

declare module '../storage/database.ts' {
  interface Tables {
    claims: { id: string; pool: string; position: number; holder: string; unvouched: number; expires_at: number };
  }
}

const NEVER = Number.MAX_SAFE_INTEGER;

/** Something of which there are only so many: places in a slot, uses of a code, a buyer's unpaid orders. */
export interface Pool {
  pool: string;
  /** A slot's start; 0 for the others. */
  position: number;
}

export function slotPool(storeId: string, method: string, start: number): Pool {
  return { pool: `slot ${method} ${storeId}`, position: start };
}

export function codePool(code: string, shopperId = ''): Pool {
  return { pool: `code ${code.toUpperCase()} ${shopperId}`, position: 0 };
}

export function unpaidPool(buyerKey: string): Pool {
  return { pool: `unpaid ${buyerKey}`, position: 0 };
}

export interface Usage {
  position: number;
  used: number;
  /** How many of those are for buyers whom nobody vouches for. */
  unvouched: number;
}

interface UsageQuery {
  pool: string;
  from: number;
  through: number;
  except: string;
  now: number;
}

const selectUsage = prepare((sql, { pool, from, through, except, now }: UsageQuery) =>
  sql
    .selectFrom('claims')
    .select(({ fn }) => ['position', fn.countAll<number>().as('used'), fn.sum<number>('unvouched').as('unvouched')])
    .where('pool', '=', pool)
    .where('position', '>=', from)
    .where('position', '<=', through)
    .where('holder', '<>', except)
    .where('expires_at', '>', now)
    .groupBy('position'),
);

/** The use of this position and every later one, leaving out one holder's own claims. */
export async function usageFrom(sql: Sql, { pool, position }: Pool, except: string): Promise<Usage[]> {
  return (await selectUsage(sql, { pool, from: position, through: NEVER, except, now: Date.now() })).rows;
}

/** To claim on the strength of this, a transaction must first hold a lock that all other claimants take. */
export async function usageOf(sql: Sql, { pool, position }: Pool): Promise<Usage> {
  const { rows } = await selectUsage(sql, { pool, from: position, through: position, except: '', now: Date.now() });
  return rows[0] ?? { position, used: 0, unvouched: 0 };
}

export async function addClaim(
  tx: Sql,
  pool: Pool,
  holder: string,
  { unvouched = false, until = NEVER } = {},
): Promise<void> {
  await tx
    .insertInto('claims')
    .values({ id: newId('claim'), ...pool, holder, unvouched: Number(unvouched), expires_at: until })
    .execute();
}

/** Gives back all of a holder's claims, or those in one pool. */
export async function releaseClaims(tx: Sql, holder: string, only?: Pool): Promise<void> {
  const all = tx.deleteFrom('claims').where('holder', '=', holder);
  await (only ? all.where('pool', '=', only.pool) : all).execute();
}

export async function vouchForClaims(tx: Sql, holder: string): Promise<void> {
  await tx.updateTable('claims').set({ unvouched: 0 }).where('holder', '=', holder).execute();
}
