import { writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { present, ROOT } from '../../test/support/presence.ts';
import { BenchShop } from '../support/bench-shop.ts';
import type { BenchOptions } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { mcpRequest, sendAll } from '../support/requests.ts';
import { readCsv, type SourceProduct, sourceProducts } from '../support/shop-files.ts';
import { type Engine, fts5, miniSearch } from './engines.ts';
import { type Labelled, labelByRules, readLabelledIds } from './labels.ts';
import { Meilisearch } from './meilisearch.ts';

type Row = SourceProduct & { brand?: string; size?: string };

/** `BENCH_CATALOGS` names further product files, and with `--full` the wrong answers are listed. */
export async function benchRelevance(options: BenchOptions): Promise<void> {
  if (present.data) {
    const given = readLabelledIds(join(present.data, 'relevance-dev.jsonl'));
    await compare('Instacart', sourceProducts(), options, given);
  } else console.log('\nLeft out: the Instacart catalog and its queries, since there is no ../shared/data.');
  await compare('the demo', readCsv(join(ROOT, 'demo/products.csv')), options);
  for (const path of process.env.BENCH_CATALOGS?.split(delimiter) ?? []) {
    await compare(basename(path), readCsv(path), options);
  }
}

async function serve(shop: BenchShop, rows: Row[]): Promise<Engine> {
  const columns = ['id', 'title', 'brand', 'size', 'product_type', 'price'];
  const priced = rows.map((row) => ({ ...row, price: '1.00 USD' }));
  writeFileSync(join(shop.folder, 'products.csv'), stringify(priced, { header: true, columns }));
  await shop.cli('import', 'stores', join(ROOT, 'demo/stores.csv'));
  await shop.cli('import', 'products', join(shop.folder, 'products.csv'));
  const { url } = await shop.serve();
  return async (queries) => {
    const requests = queries.map((query) => mcpRequest(url, 'search_catalog', { catalog: { query } }));
    const replies = await sendAll<{ products: { variants: { id: string }[] }[] }>(url, requests);
    return replies.map(({ products }) => products[0]?.variants[0]?.id);
  };
}

async function compare(catalog: string, rows: Row[], { full }: BenchOptions, given?: Labelled[]): Promise<void> {
  const products = rows.map(({ id, brand, title, product_type }) => ({
    id,
    title: brand && !title.includes(brand) ? `${brand} ${title}` : title,
    product_type,
  }));
  const sets = { ...(given && { 'the given queries': given }), 'queries.txt': labelByRules(products) };
  const queries = Object.values(sets).flatMap((set) => set.map(({ query }) => query));
  const answers = new Map<string, Map<string, string | undefined>>();
  const ask = async (name: string, engine: Engine): Promise<void> => {
    answers.set(name, new Map((await engine(queries)).map((id, at) => [queries[at] as string, id])));
  };
  await BenchShop.use('sqlite', async (shop) => {
    await ask('ucp-grocer', await serve(shop, rows));
    await Meilisearch.use(shop.folder, products, ({ engine }) => ask('Meilisearch', engine));
  });
  await ask('MiniSearch', miniSearch(products));
  await ask('FTS5', fts5(products));

  const isRight = (engine: string, { query, acceptable }: Labelled): boolean => {
    const id = answers.get(engine)?.get(query);
    return id === undefined ? acceptable.size === 0 : acceptable.has(id);
  };
  const row = (kind: string, set: Labelled[]): Record<string, string | number> => {
    const share = (engine: string): string =>
      `${((100 * set.filter((each) => isRight(engine, each)).length) / set.length).toFixed(1)}%`;
    return { Kind: kind, Queries: set.length, ...Object.fromEntries([...answers.keys()].map((e) => [e, share(e)])) };
  };
  for (const [name, set] of Object.entries(sets)) {
    const kinds = [...new Set(set.map(({ kind }) => kind))];
    const byKind = kinds.map((kind) =>
      row(
        kind,
        set.filter((each) => each.kind === kind),
      ),
    );
    printTable(`First hit right: ${name} on ${catalog}, ${rows.length} products`, [...byKind, row('all', set)]);
    for (const { query } of set.filter((each) => full && !isRight('ucp-grocer', each))) {
      const hit = products.find(({ id }) => id === answers.get('ucp-grocer')?.get(query));
      console.log(`Wrong: ${query} -> ${hit ? `${hit.title} [${hit.product_type}]` : 'nothing'}`);
    }
  }
}
