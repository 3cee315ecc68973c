import { createPublicKey, sign, verify } from 'node:crypto';
import type { TestKey } from '../../test/trust/signer.ts';
import { baskets } from '../support/baskets.ts';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { type BenchRequest, measure, percentile, SECONDS, type Throughput } from '../support/load.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { Platform } from '../support/platform.ts';
import { printTable } from '../support/report.ts';
import { inTurn, mcpRequest, sendAll } from '../support/requests.ts';

const CARTS = 2000;
const ROUNDS = 3;

type Prove = (request: BenchRequest) => BenchRequest | Promise<BenchRequest>;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) await BenchShop.use(kind, (shop) => benchProofs(shop, kind));
}

/** What a shopper's token and a platform's signature add to the cheapest call that reads the database. */
async function benchProofs(shop: BenchShop, kind: DatabaseKind): Promise<void> {
  const platform = new Platform();
  const { ids } = await shop.stock({ soldOut: 0 });
  await platform.join(shop);
  const token = await shop.cli('token', 'shopper@example.com');
  const { url, child } = await shop.serve();

  const proofs: Prove[] = [
    (request) => request,
    (request) => ({ ...request, headers: { ...request.headers, authorization: `Bearer ${token}` } }),
    (request) => platform.sign(url, request),
  ];
  const callers: { gets: BenchRequest[]; results: Throughput[] }[] = [];
  for (const prove of proofs) {
    const call = async (name: string, args: object): Promise<BenchRequest> =>
      prove(mcpRequest(url, name, args, platform.meta));
    const creates = await Promise.all(baskets(ids, CARTS, 5).map((cart) => call('create_cart', { cart })));
    const carts = await sendAll<{ id: string }>(url, creates);
    callers.push({ gets: await Promise.all(carts.map(({ id }) => call('get_cart', { id }))), results: [] });
  }

  // In turns, so that a change in the machine's speed falls on all alike.
  const bareChecks: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { gets, results } of callers) {
      const load = { url, pid: child.pid, next: inTurn(gets), expect: '"line_items"', seconds: SECONDS / 2 };
      results.push(await measure(load));
    }
    bareChecks.push(bareCheckMicroseconds(platform.key));
  }

  const [guest, shopper, signer] = callers.map(({ results }) => medianOf(results)) as [Cost, Cost, Cost];
  const bare = percentile(bareChecks, 0.5);
  const added = ({ cpu }: Cost): number => cpu - guest.cpu;
  const row = (proof: string, cost: Cost, share = '', target = ''): Record<string, string | number> => ({
    Proof: proof,
    'A second': cost.perSecond,
    'CPU µs': cost.cpu,
    'Added µs': added(cost),
    'That is': share,
    Target: target,
  });
  printTable(`get_cart over MCP, on ${kind}; a bare ES256 check takes ${bare.toFixed(0)} µs`, [
    row('none', guest),
    row("a shopper's token", shopper, `${((100 * added(shopper)) / guest.cpu).toFixed(0)}% of the call`, 'under 15%'),
    row('an ES256 signature', signer, `${(added(signer) / bare).toFixed(2)} bare checks`, '2 at most'),
  ]);
}

interface Cost {
  perSecond: number;
  cpu: number;
}

function medianOf(results: Throughput[]): Cost {
  const median = (figure: keyof Throughput): number =>
    percentile(
      results.map((result) => result[figure]),
      0.5,
    );
  return { perSecond: median('perSecond'), cpu: median('cpuMicroseconds') };
}

/** The processor time of `crypto.verify` alone, with the key already imported. */
function bareCheckMicroseconds({ privateKey }: TestKey): number {
  const [checks, base] = [2000, Buffer.alloc(300)];
  const signature = sign('sha256', base, { key: privateKey, dsaEncoding: 'ieee-p1363' });
  const key = { key: createPublicKey(privateKey), dsaEncoding: 'ieee-p1363' } as const;
  const start = process.cpuUsage();
  for (let check = 0; check < checks; check++) verify('sha256', base, key, signature);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / checks;
}
