import { type Expression, type RawBuilder, sql as raw } from 'kysely';
import { DateTime } from 'luxon';
import type { Sql } from '../storage/database.ts';
import { HOUR_MS, isoTime } from '../time.ts';
import { SUCCESSES } from './tables.ts';

export interface Period {
  start: string;
  searches: number;
  carts: number;
  orders: number;
}

export interface PlatformActivity {
  platform: string;
  calls: number;
  failures: number;
  mean_ms: number;
}

export interface Activity {
  /** Of each period: an hour for one day, else a day in the shop's time zone. */
  unit: 'hour' | 'day';
  periods: Period[];
  platforms: PlatformActivity[];
}

export interface AgentCall {
  at: string;
  platform: string;
  verified: boolean;
  operation: string;
  transport: string;
  outcome: string;
  path?: string;
  ms: number;
}

export interface EmptySearch {
  query: string;
  searches: number;
  last_at: string;
}

/** PostgreSQL would give a sum as text. */
function total(column: string | Expression<number>): RawBuilder<number> {
  return raw<number>`cast(sum(${typeof column === 'string' ? raw.ref(column) : column}) as bigint)`;
}

export async function readActivity(sql: Sql, days: number, zone: string): Promise<Activity> {
  const [unit, length] = days === 1 ? (['hour', 24] as const) : (['day', days] as const);
  const latest = DateTime.now()
    .setZone(unit === 'day' ? zone : 'UTC')
    .startOf(unit);
  const starts = Array.from({ length }, (_, index) => latest.minus({ [unit]: length - 1 - index }).toMillis());
  const periods = starts.map((start) => ({ start: isoTime(start), searches: 0, carts: 0, orders: 0 }));
  const firstHour = Math.ceil((starts[0] as number) / HOUR_MS);
  const add = (hour: number, series: 'searches' | 'carts' | 'orders', count: number): void => {
    (periods[starts.findLastIndex((start) => start <= hour * HOUR_MS)] as Period)[series] += count;
  };

  const counts = sql.selectFrom('agent_counts').where('hour', '>=', firstHour);
  const byHour = await counts
    .select(['hour', 'operation', total(raw`calls - failures`).as('count')])
    .where('operation', 'in', ['search_catalog', 'create_cart'])
    .groupBy(['hour', 'operation'])
    .execute();
  for (const { hour, operation, count } of byHour) add(hour, operation === 'create_cart' ? 'carts' : 'searches', count);

  // From the orders themselves, since a shopper may finish in a browser what an agent began.
  const hourPlaced = raw<number>`placed_at / ${raw.lit(HOUR_MS)}`;
  const orders = await sql
    .selectFrom('orders')
    .select((eb) => [hourPlaced.as('hour'), eb.fn.countAll<number>().as('count')])
    .where('placed_at', '>=', firstHour * HOUR_MS)
    .groupBy(hourPlaced)
    .execute();
  for (const { hour, count } of orders) add(hour, 'orders', count);

  const byPlatform = await counts
    .select([
      'platform',
      total('calls').as('calls'),
      total('failures').as('failures'),
      total('microseconds').as('time'),
    ])
    .groupBy('platform')
    .orderBy('calls', 'desc')
    .limit(50)
    .execute();
  const platforms = byPlatform.map(({ time, ...row }) => ({ ...row, mean_ms: Math.round(time / row.calls) / 1000 }));
  return { unit, periods, platforms };
}

export interface CallFilter {
  platform?: string;
  failed?: boolean;
  limit: number;
}

export async function listCalls(sql: Sql, { platform, failed, limit }: CallFilter): Promise<AgentCall[]> {
  let query = sql
    .selectFrom('agent_calls')
    .select(['at', 'platform', 'verified', 'operation', 'transport', 'outcome', 'path', 'microseconds']);
  if (platform) query = query.where('platform', '=', platform);
  if (failed !== undefined) query = query.where('outcome', failed ? 'not in' : 'in', SUCCESSES);
  return (await query.orderBy('at', 'desc').limit(limit).execute()).map(({ microseconds, ...row }) => ({
    ...row,
    at: isoTime(row.at),
    verified: row.verified === 1,
    path: row.path ?? undefined,
    ms: microseconds / 1000,
  }));
}

export async function listEmptySearches(sql: Sql, limit: number): Promise<EmptySearch[]> {
  const all = sql.selectFrom('empty_searches').select(['query', 'searches', 'last_at']);
  const rows = await all.orderBy('searches', 'desc').orderBy('last_at', 'desc').limit(limit).execute();
  return rows.map((row) => ({ ...row, last_at: isoTime(row.last_at) }));
}

export async function forgetEmptySearch(tx: Sql, query: string): Promise<void> {
  await tx.deleteFrom('empty_searches').where('query', '=', query).execute();
}
