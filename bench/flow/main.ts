import { setTimeout as sleep } from 'node:timers/promises';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { CONNECTIONS, percentile, SECONDS } from '../support/load.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { CALLS_PER_TRIP, type Trip, withTrips } from './trips.ts';

const SHARE_OF_PEAK = 0.7;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) {
    await BenchShop.use(kind, (shop) => withTrips(shop, (trip) => benchFlow(trip, kind)));
  }
}

async function benchFlow(trip: Trip, kind: DatabaseKind): Promise<void> {
  await flatOut(trip, SECONDS);
  const peak = await flatOut(trip, SECONDS);
  const rate = SHARE_OF_PEAK * peak.perSecond;
  const row = (load: string, perSecond: number, times: number[]): Record<string, string | number> => ({
    Load: load,
    'Trips a second': perSecond,
    'Calls a second': perSecond * CALLS_PER_TRIP,
    'Median ms': percentile(times, 0.5),
    'p99 ms': percentile(times, 0.99),
    'p99 / median': percentile(times, 0.99) / percentile(times, 0.5),
  });
  printTable(`The grocery guide's ${CALLS_PER_TRIP} calls over MCP, with a token and a signature, on ${kind}`, [
    row('peak', peak.perSecond, peak.times),
    row('70% of it (target: under 5)', rate, await atRate(trip, rate, 3 * SECONDS)),
  ]);
}

/** Each shopper starts a trip as their last one ends. */
async function flatOut(trip: Trip, seconds: number): Promise<{ perSecond: number; times: number[] }> {
  const begin = performance.now();
  const times: number[] = [];
  async function shopper(): Promise<void> {
    for (let start = performance.now(); start < begin + seconds * 1000; start = performance.now()) {
      await trip();
      times.push(performance.now() - start);
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, shopper));
  return { perSecond: (times.length * 1000) / (performance.now() - begin), times };
}

/** Trips start at an even pace whatever the server does, and are timed from when they were due, so no stall is hidden. */
async function atRate(trip: Trip, perSecond: number, seconds: number): Promise<number[]> {
  const start = performance.now();
  const trips: Promise<number>[] = [];
  for (let index = 0; index < perSecond * seconds; index++) {
    const due = start + (index * 1000) / perSecond;
    if (due > performance.now()) await sleep(due - performance.now());
    trips.push(trip().then(() => performance.now() - due));
  }
  return Promise.all(trips);
}
