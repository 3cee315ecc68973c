import { baskets } from '../support/baskets.ts';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { BROWSING } from './browsing.ts';
import { cartWorkloads } from './carts.ts';
import { CHECKOUTS } from './checkouts.ts';
import { type Counter, createAll, nameOf, time } from './workload.ts';

export const WORKLOADS = [...BROWSING, ...cartWorkloads(5), ...cartWorkloads(100), ...CHECKOUTS];

const STORED_CARTS = 1_000_000;
const CARTS_AT_ONCE = 10_000;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) {
    await withCounter(kind, 1, (usual) => timeAll(kind, usual));
    if (!options.full) continue;
    await withCounter(kind, 10, (large) => compare('Ten times the products', kind, large));
    await withCounter(kind, 1, async (crowded) =>
      compare('A million stored carts', kind, { ...crowded, cartIds: await crowd(crowded) }),
    );
  }
}

function withCounter(kind: DatabaseKind, times: number, work: (counter: Counter) => Promise<void>): Promise<void> {
  return BenchShop.use(kind, async (shop) => {
    const { ids } = await shop.stock({ times, soldOut: 0 });
    await shop.configure({ pickup: { capacity: 1000 } });
    const { url, child } = await shop.serve();
    await work({ url, pid: child.pid, ids, token: await shop.cli('token', 'shopper@example.com') });
  });
}

async function timeAll(kind: DatabaseKind, counter: Counter): Promise<void> {
  const rows = [];
  for (const workload of WORKLOADS) {
    const [mcp, rest] = [await time(counter, 'mcp', workload), await time(counter, 'rest', workload)];
    rows.push({
      Operation: nameOf(workload),
      'MCP, a second': mcp.perSecond,
      'MCP p99 ms': mcp.p99Ms,
      'MCP CPU µs': mcp.cpuMicroseconds,
      'REST, a second': rest.perSecond,
      'REST p99 ms': rest.p99Ms,
      'REST CPU µs': rest.cpuMicroseconds,
    });
  }
  printTable(`Every operation, on ${kind}: ${counter.ids.length} products in 40 stores`, rows);
}

/**
 * The usual shop is a new one, since the orders of an earlier run would slow its checkouts. The two take turns, so
 * that a change in the machine's speed falls on both alike.
 */
function compare(title: string, kind: DatabaseKind, large: Counter): Promise<void> {
  return withCounter(kind, 1, async (usual) => {
    const rows = [];
    for (const workload of WORKLOADS) {
      const [before, after] = [await time(usual, 'mcp', workload), await time(large, 'mcp', workload)];
      rows.push({
        Operation: nameOf(workload),
        'Usual, a second': before.perSecond,
        'Large, a second': after.perSecond,
        'Times slower': before.perSecond / after.perSecond,
      });
    }
    printTable(`${title}, on ${kind}, over MCP. The target is 2 times slower at most.`, rows);
  });
}

/** Stores the carts, and gives the ids of a sample that is spread over all of them. */
async function crowd(counter: Counter): Promise<string[]> {
  const contents = baskets(counter.ids, CARTS_AT_ONCE, 5);
  const sample: string[] = [];
  for (let stored = 0; stored < STORED_CARTS; stored += CARTS_AT_ONCE) {
    sample.push(...(await createAll(counter, 'create_cart', contents)).filter((_, index) => index % 50 === 0));
  }
  // An id ends in random digits, so this shuffles them.
  return sample.sort((a, b) => a.slice(-8).localeCompare(b.slice(-8)));
}
