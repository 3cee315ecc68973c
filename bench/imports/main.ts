import { appendFileSync, openAsBlob, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../test/support/processes.ts';
import { BenchShop, type DatabaseKind } from '../support/bench-shop.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { type ShopFiles, STORE_IDS, writeShopFiles } from '../support/shop-files.ts';
import { type Cost, costOf, parsingCost, together } from './measured.ts';
import { shopDuring } from './shoppers.ts';

const CHANGES_PER_PUSH = 2000;

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) await BenchShop.use(kind, (shop) => benchImports(shop, kind, options));
}

async function benchImports(shop: BenchShop, kind: DatabaseKind, { full }: BenchOptions): Promise<void> {
  const files = await writeShopFiles(join(shop.folder, 'files'));
  // The next night's file: another count in nearly every row.
  const next = await writeShopFiles(join(shop.folder, 'next'), { soldOut: 0.04 });
  await shop.cli('import', 'stores', files.stores);

  const parsing = await parsingCost([files.products, files.inventory]);
  const rows = [
    costRow('csv-parse alone', parsing, parsing),
    costRow('First import', await importCost(shop, files), parsing),
    costRow('Next import', await importCost(shop, next), parsing),
  ];
  const waits = await waitsWhileImporting(shop, files, next);
  if (full) {
    const large = withTenTimesTheStores(shop.folder, files);
    await shop.cli('import', 'stores', large.stores);
    const largeParsing = await parsingCost([large.products, large.inventory]);
    rows.push(costRow('10x the rows: csv-parse alone', largeParsing, largeParsing));
    rows.push(costRow('10x the rows: import', await importCost(shop, large), largeParsing));
  }
  const size = `${files.ids.length} products and ${files.ids.length * STORE_IDS.length} inventory rows`;
  printTable(`Importing ${size} on ${kind}. Targets: 3 times the parser, and 500 MB`, rows);
  printTable(`Shopping meanwhile, on ${kind}. Targets: none failed, and none over 250 ms`, waits);
}

function costRow(work: string, cost: Cost, parsing: Cost): Record<string, string | number> {
  return {
    Work: work,
    Seconds: cost.seconds,
    'Times the parser': cost.seconds / parsing.seconds,
    'CPU seconds': cost.cpuSeconds,
    'Peak MB': cost.peakMegabytes,
  };
}

async function importCost(shop: BenchShop, files: ShopFiles): Promise<Cost> {
  const load = (kind: 'products' | 'inventory'): Promise<Cost> =>
    costOf([CLI, 'import', kind, files[kind], ...shop.flags], shop.env);
  return together(await load('products'), await load('inventory'));
}

async function waitsWhileImporting(
  shop: BenchShop,
  files: ShopFiles,
  next: ShopFiles,
): Promise<Record<string, string | number>[]> {
  const key = /ugk_\w+/.exec(await shop.cli('admin-key', 'create', 'bench', '--scope', 'catalog'))?.[0];
  const server = await shop.serve();
  async function post(path: string, body: Blob | string): Promise<void> {
    const headers = { authorization: `Bearer ${key}` };
    const response = await fetch(`${server.url}/admin/api${path}`, { method: 'POST', headers, body });
    const reply = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${reply}`);
  }
  const works: Record<string, () => Promise<unknown>> = {
    'no import': async () => {},
    'the import command': () => importCost(shop, files),
    async 'an import by the server'() {
      for (const kind of ['products', 'inventory'] as const)
        await post(`/imports/${kind}`, await openAsBlob(next[kind]));
    },
    async 'pushed changes'() {
      for (const store_code of STORE_IDS.slice(0, 10)) {
        const changes = files.ids
          .slice(0, CHANGES_PER_PUSH)
          .map((id) => ({ store_code, id, price: '4.99', quantity: 50 }));
        await post('/inventory/changes', JSON.stringify({ changes }));
      }
    },
  };
  const rows = [];
  for (const [name, work] of Object.entries(works)) rows.push(...(await shopDuring(server.url, files.ids, name, work)));
  await server.stop();
  return rows;
}

/** Each store, and its inventory, under nine further codes. */
function withTenTimesTheStores(folder: string, files: ShopFiles): ShopFiles {
  function multiply(kind: 'stores' | 'inventory'): string {
    const [text, path] = [readFileSync(files[kind], 'utf8'), join(folder, `large-${kind}.csv`)];
    writeFileSync(path, text);
    const rows = text.slice(text.indexOf('\n') + 1);
    for (let copy = 1; copy < 10; copy++) appendFileSync(path, rows.replace(/^S/gm, `S${copy}`));
    return path;
  }
  return { ...files, stores: multiply('stores'), inventory: multiply('inventory') };
}
