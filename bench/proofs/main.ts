import { createPublicKey, sign, verify } from 'node:crypto';
import { issueAccessToken } from '../../src/identity/access-tokens.ts';
import { createShopper } from '../../src/identity/shoppers.ts';
import { openDatabase } from '../../src/storage/open.ts';
import { ALL_SCOPES } from '../../src/ucp.ts';
import type { TestKey } from '../../test/trust/signer.ts';
import { baskets } from '../support/baskets.ts';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { type BenchRequest, measure, percentile, SECONDS, type Throughput } from '../support/load.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { Platform } from '../support/platform.ts';
import { printTable } from '../support/report.ts';
import { inTurn, mcpRequest, sendAll } from '../support/requests.ts';

const CARTS = 2000;
/** Many short ones, since the machine's speed drifts by more than a token costs. */
const ROUNDS = 21;

type Prove = (request: BenchRequest, shopper: number) => BenchRequest | Promise<BenchRequest>;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) await BenchShop.use(kind, (shop) => benchProofs(shop, kind));
}

/** What a shopper's token and a platform's signature add to the cheapest call that reads the database. */
async function benchProofs(shop: BenchShop, kind: DatabaseKind): Promise<void> {
  const platform = new Platform();
  const { ids } = await shop.stock({ soldOut: 0 });
  await platform.join(shop);
  const tokens = await linkShoppers(shop);
  const { url, child } = await shop.serve();

  const proofs: Prove[] = [
    (request) => request,
    (request, at) => ({ ...request, headers: { ...request.headers, authorization: `Bearer ${tokens[at]}` } }),
    (request) => platform.sign(url, request),
  ];
  const callers: { gets: BenchRequest[]; results: Throughput[] }[] = [];
  for (const prove of proofs) {
    const calls = (name: string, each: object[]): Promise<BenchRequest[]> =>
      Promise.all(each.map((args, at) => prove(mcpRequest(url, name, args, platform.meta), at)));
    const creates = await calls(
      'create_cart',
      baskets(ids, CARTS, 5).map((cart) => ({ cart })),
    );
    const carts = await sendAll<{ id: string }>(url, creates);
    callers.push({
      gets: await calls(
        'get_cart',
        carts.map(({ id }) => ({ id })),
      ),
      results: [],
    });
  }

  // In turns, so that a change in the machine's speed falls on all alike.
  const bareChecks: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const { gets, results } of callers) {
      const load = { url, pid: child.pid, next: inTurn(gets), expect: '"line_items"', seconds: SECONDS / 10 };
      results.push(await measure(load));
    }
    bareChecks.push(bareCheckMicroseconds(platform.key));
  }

  const unproven = callers[0]?.results as Throughput[];
  const [guest, shopper, signer] = callers.map(({ results }) => medianOf(results, unproven)) as [Cost, Cost, Cost];
  const bare = percentile(bareChecks, 0.5);
  const row = (proof: string, cost: Cost, share = '', target = ''): Record<string, string | number> => ({
    Proof: proof,
    'A second': cost.perSecond,
    'CPU µs': cost.cpu,
    'Added µs': cost.added,
    'That is': share,
    Target: target,
  });
  printTable(`get_cart over MCP, on ${kind}; a bare ES256 check takes ${bare.toFixed(0)} µs`, [
    row('none', guest),
    row("a shopper's token", shopper, `${((100 * shopper.added) / guest.cpu).toFixed(0)}% of the call`, 'under 15%'),
    row('an ES256 signature', signer, `${(signer.added / bare).toFixed(2)} bare checks`, '2 at most'),
  ]);
}

/** A token for each cart, as in a real shop. The command would take minutes to make them. */
async function linkShoppers({ folder, env }: BenchShop): Promise<string[]> {
  const database = await openDatabase({ dataDir: folder, databaseUrl: env.UCP_GROCER_DATABASE_URL });
  const linking = database.write(async (tx) => {
    const tokens: string[] = [];
    while (tokens.length < CARTS) {
      const { id } = await createShopper(tx, { email: `shopper${tokens.length}@example.com` });
      tokens.push(await issueAccessToken(tx, id, ALL_SCOPES));
    }
    return tokens;
  });
  return linking.finally(() => database.close());
}

interface Cost {
  perSecond: number;
  cpu: number;
  /** Over the call with no proof in the same round. */
  added: number;
}

function medianOf(results: Throughput[], unproven: Throughput[]): Cost {
  const median = (figure: (result: Throughput, round: number) => number): number =>
    percentile(results.map(figure), 0.5);
  return {
    perSecond: median((result) => result.perSecond),
    cpu: median((result) => result.cpuMicroseconds),
    added: median((result, round) => result.cpuMicroseconds - (unproven[round] as Throughput).cpuMicroseconds),
  };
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
