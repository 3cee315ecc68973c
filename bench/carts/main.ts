import type { ServerProcess } from '../../test/support/processes.ts';
import { checkoutInputs } from '../operations/checkouts.ts';
import { baskets } from '../support/baskets.ts';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { withFixedReplies } from '../support/fixed-reply.ts';
import { type BenchRequest, type Load, measureInTurns, type Throughput } from '../support/load.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { inTurn, mcpRequest, operationRequest, sendAll } from '../support/requests.ts';

const CARTS = 10_000;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) {
    await BenchShop.use(kind, async (shop) => {
      const { ids } = await shop.stock({ soldOut: 0 });
      const server = await shop.serve();
      await compareCarts(server, ids, kind);
      await compareCheckouts(server, ids, kind);
    });
  }
}

function loadOf({ url, child }: ServerProcess, requests: BenchRequest[]): Load {
  return { url, pid: child.pid, next: inTurn(requests), expect: 'line_items' };
}

async function replyTo({ url }: ServerProcess, [request]: BenchRequest[]): Promise<string> {
  return (await fetch(url + request?.path, request)).text();
}

function figuresOf({ perSecond, medianMs, p99Ms, cpuMicroseconds }: Throughput): Record<string, number> {
  return { 'A second': perSecond, 'Median ms': medianMs, 'p99 ms': p99Ms, 'CPU µs': cpuMicroseconds };
}

async function compareCarts(server: ServerProcess, ids: string[], kind: DatabaseKind): Promise<void> {
  const { url } = server;
  const creates = baskets(ids, CARTS, 5).map((cart) => mcpRequest(url, 'create_cart', { cart }));
  const gets = (await sendAll<{ id: string }>(url, creates)).map(({ id }) => mcpRequest(url, 'get_cart', { id }));
  const reply = await replyTo(server, gets);
  const results = await withFixedReplies(['bare', 'sdkHandler', 'sdkTransport'], reply, (fixed) =>
    measureInTurns([...fixed.map((each) => loadOf(each, gets)), loadOf(server, gets), loadOf(server, creates)]),
  );
  const [, handler, transport] = results as [Throughput, Throughput, Throughput];
  const names = [
    'node:http, fixed reply',
    "The SDK's HTTP handler, fixed reply",
    "The SDK's transport alone, fixed reply",
    'get_cart (target: 3 times the SDK)',
    'create_cart, durable (target: 2 times)',
  ];
  printTable(
    `Carts of 5 lines over MCP, on ${kind}, beside the MCP server SDK: ${CARTS} carts, replies of ${reply.length} bytes`,
    results.map((result, index) => ({
      Work: names[index] as string,
      ...figuresOf(result),
      'Times the handler': result.perSecond / handler.perSecond,
      'Times the transport': result.perSecond / transport.perSecond,
    })),
  );
}

async function compareCheckouts(server: ServerProcess, ids: string[], kind: DatabaseKind): Promise<void> {
  const creates = checkoutInputs(ids, CARTS).map((input) =>
    operationRequest(server.url, 'rest', 'create_checkout', { input }),
  );
  const reply = await replyTo(server, creates);
  const results = await withFixedReplies(['bare'], reply, (fixed) =>
    measureInTurns([...fixed, server].map((each) => loadOf(each, creates))),
  );
  const [bare] = results as [Throughput];
  printTable(
    `Checkouts of 3 lines over REST, on ${kind}: replies of ${reply.length} bytes`,
    results.map((result) => ({
      Work: result === bare ? 'node:http, fixed reply' : 'create_checkout, durable (target: 15%)',
      ...figuresOf(result),
      '% of node:http': (100 * result.perSecond) / bare.perSecond,
    })),
  );
}
