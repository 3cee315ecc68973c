import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { present } from '../../test/support/presence.ts';
import { BenchShop, residentMegabytes } from '../support/bench-shop.ts';
import { type BenchRequest, type Load, measureInTurns, percentile, type Throughput } from '../support/load.ts';
import type { BenchOptions } from '../support/options.ts';
import { pick, seeded } from '../support/random.ts';
import { printTable } from '../support/report.ts';
import { mcpRequest } from '../support/requests.ts';
import { readCsv, type ShopFiles, type SourceProduct, STORE_IDS, sourceProducts } from '../support/shop-files.ts';
import { Meilisearch } from './meilisearch.ts';

export async function benchSearchSpeed({ full }: BenchOptions): Promise<void> {
  for (const times of full ? [1, 10] : [1]) await BenchShop.use('sqlite', (shop) => compare(shop, times));
}

/** Real recipe lines, or else titles, each time with another quantity and store, so that no query comes twice. */
function searches(request: (query: string, store: string) => BenchRequest): () => BenchRequest {
  const lines = present.data
    ? readCsv<{ input: string }>(join(present.data, 'recipe-lines.csv')).map(({ input }) => input.slice(0, 400))
    : sourceProducts().map(({ title }) => title);
  const names = [...new Set(lines.map((line) => line.replace(/^[\d\s/.¼-¾⅐-⅞–-]+/, '')))];
  const random = seeded(3);
  const shuffled = names.map((name) => ({ name, place: random() })).sort((a, b) => a.place - b.place);
  let sent = 0;
  return () => {
    const quantity = 1 + Math.floor(sent / names.length);
    return request(`${quantity} ${shuffled[sent++ % names.length]?.name}`, pick(random, STORE_IDS));
  };
}

function search(url: string, query: string, location: string): BenchRequest {
  return mcpRequest(url, 'search_catalog', { catalog: { query, context: { location } } });
}

/** The same products, with a price for each store and the stores where they are sold out. */
function* documents(files: ShopFiles): Generator<SourceProduct> {
  const random = seeded(4);
  for (const product of readCsv<SourceProduct>(files.products)) {
    const prices = STORE_IDS.map((store) => [`price_${store}`, 49 + Math.floor(random() * 150) * 10]);
    yield { ...product, ...Object.fromEntries(prices), sold_out_at: STORE_IDS.filter(() => random() < 0.03) };
  }
}

function loadOf(server: Meilisearch): Load {
  const next = searches((query, store) =>
    server.request(query, {
      limit: 10,
      filter: `sold_out_at != ${store}`,
      attributesToRetrieve: ['id', 'title', 'brand', 'product_type', `price_${store}`],
    }),
  );
  return { url: server.url, pid: server.child.pid, next, expect: '"hits"' };
}

/** How long each search takes, one after another, until an import with one more product can be searched. */
async function waitsDuringImport(shop: BenchShop, url: string, files: ShopFiles): Promise<number[]> {
  appendFileSync(files.products, 'newcomer,Newcomer Xylocarp Relish,,pantry > condiments,1.00 USD\n');
  const inventory = join(shop.folder, 'newcomer.csv');
  appendFileSync(inventory, `store_code,id,availability\n${STORE_IDS[0]},newcomer,in_stock\n`);
  const request = search(url, 'xylocarp relish', STORE_IDS[0] as string);
  const waits: number[] = [];
  const watch = async (): Promise<void> => {
    for (let reply = ''; !reply.includes('"newcomer"'); ) {
      const sent = performance.now();
      reply = await (await fetch(url + request.path, request)).text();
      waits.push(performance.now() - sent);
    }
  };
  const load = async (): Promise<void> => {
    await shop.cli('import', 'products', files.products);
    await shop.cli('import', 'inventory', inventory, '--delta');
  };
  await Promise.all([watch(), load()]);
  return waits;
}

async function compare(shop: BenchShop, times: number): Promise<void> {
  const files = await shop.stock({ times });
  const started = performance.now();
  const { url, child } = await shop.serve();
  const startSeconds = (performance.now() - started) / 1000;
  const megabytesAtStart = residentMegabytes(child.pid);
  const next = searches((query, store) => search(url, query, store));
  const load = { url, pid: child.pid, next, expect: '"products"' };
  const both = await Meilisearch.use(shop.folder, documents(files), (other) => measureInTurns([loadOf(other), load]));
  const [ours, theirs] = (both?.reverse() ?? (await measureInTurns([load]))) as [Throughput, Throughput?];
  const megabytes = residentMegabytes(child.pid);
  const waits = await waitsDuringImport(shop, url, files);

  const row = (engine: string, result: Throughput): Record<string, string | number> => ({
    Engine: engine,
    'A second': result.perSecond,
    'Times Meilisearch': theirs ? result.perSecond / theirs.perSecond : '',
    'Median ms': result.medianMs,
    'p99 ms': result.p99Ms,
    'CPU µs': result.cpuMicroseconds,
  });
  const title = `${files.ids.length} products in ${STORE_IDS.length} stores`;
  printTable(`Recipe lines that never repeat, ten hits each: ${title}. The target is 2 times`, [
    row('search_catalog over MCP', ours),
    ...(theirs ? [row('Meilisearch', theirs)] : []),
  ]);
  printTable(`The server with ${title}`, [
    { Measure: 'Start-up, seconds', Value: startSeconds },
    { Measure: 'Memory at start, MB', Value: megabytesAtStart },
    { Measure: 'Memory after the load, MB', Value: megabytes },
    { Measure: 'A search during an import and re-indexing, p99 ms', Value: percentile(waits, 0.99) },
    { Measure: 'The same, longest ms', Value: percentile(waits, 1) },
  ]);
}
