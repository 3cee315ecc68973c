import type { Catalog } from '../catalog/catalog.ts';
import { CHANGES_REVISION } from '../catalog/changes.ts';
import { CATALOG_REVISION, GenerationGone } from '../catalog/generations.ts';
import { CatalogLoader } from '../catalog/loader.ts';
import { StockHolds } from '../claims/stock-holds.ts';
import { StoreDirectory } from '../locations/directory.ts';
import { readStores, STORES_REVISION } from '../locations/store.ts';
import { PriceRules } from '../pricing/rules.ts';
import { SearchIndex } from '../search/search-index.ts';
import { readShopRecord, SETTINGS_REVISION, type ShopRecord } from '../settings/shop-record.ts';
import type { Sql } from '../storage/database.ts';
import { type Revisions, readRevisions } from '../storage/revisions.ts';
import type { Extensions } from './extensions.ts';
import type { Shop } from './shop.ts';

const MAX_LOAD_ATTEMPTS = 5;

/** Runs `work` so that runs never overlap, and each caller waits for one that began after it asked. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () => {
    if (waiting) return waiting;
    const run = last.then(() => {
      waiting = undefined;
      return work();
    });
    waiting = run;
    last = run.catch(() => {});
    return run;
  };
}

/** Keeps this node's `Shop` in step with the database, whichever node or command changed it. */
export class LiveShop {
  readonly #sql: Sql;
  readonly #url: string;
  readonly #extensions: Extensions;
  readonly #loader: CatalogLoader;
  readonly #holds = new StockHolds();
  #business: { revision: string; record: ShopRecord; stores: StoreDirectory; rules: PriceRules } | undefined;
  #goods: { revision: number; synonyms: string; catalog: Catalog; search: SearchIndex } | undefined;
  #current: Shop | undefined;

  constructor(sql: Sql, url: string, extensions: Extensions = {}) {
    this.#extensions = extensions;
    this.#sql = sql;
    this.#url = url;
    this.#loader = new CatalogLoader(sql);
  }

  get isReady(): boolean {
    return this.#current !== undefined;
  }

  get current(): Shop {
    if (!this.#current) throw new Error('The shop is still loading.');
    return this.#current;
  }

  /** Picks up settings, stores, pushed prices and stock, and what orders claim. It is quick, and goes on during a reload. */
  readonly followChanges = oneAtATime(async () => {
    const revisions = await readRevisions(this.#sql);
    const revision = `${revisions(SETTINGS_REVISION)} ${revisions(STORES_REVISION)}`;
    if (revision !== this.#business?.revision) {
      const record = await readShopRecord(this.#sql);
      const stores = new StoreDirectory(await readStores(this.#sql), record.settings);
      this.#business = { revision, record, stores, rules: new PriceRules(record) };
      this.#publish();
    }
    await this.#holds.catchUp(this.#sql, revisions);
    if (this.#goods) await this.#catchUp(this.#goods.catalog, revisions);
  });

  /** For after a commit, which must not be reported as failed: what this misses, the job picks up. */
  showChanges(): Promise<void> {
    return this.followChanges().catch(() => {});
  }

  /** Picks up an import. The new catalog and its index are built beside the old ones, which serve meanwhile. */
  readonly followImports = oneAtATime(async () => {
    const revision = (await readRevisions(this.#sql))(CATALOG_REVISION);
    const synonymList = this.#business?.record.settings.synonyms ?? [];
    const synonyms = JSON.stringify(synonymList);
    const old = this.#goods;
    if (old?.revision === revision && old.synonyms === synonyms) return;
    const catalog = await this.#load();
    const isIndexCurrent = old?.catalog.range === catalog.range && old.synonyms === synonyms;
    const search = isIndexCurrent ? old.search : await SearchIndex.build(catalog.range, synonymList);
    await this.#catchUp(catalog, await readRevisions(this.#sql));
    this.#goods = { revision, synonyms, catalog, search };
    this.#publish();
  });

  /** Resolves once this node shows everything that was committed before the call. */
  async refresh(): Promise<void> {
    await this.followChanges();
    await this.followImports();
  }

  async #load(): Promise<Catalog> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#loader.load();
      } catch (error) {
        if (!(error instanceof GenerationGone) || attempt === MAX_LOAD_ATTEMPTS) throw error;
      }
    }
  }

  async #catchUp(catalog: Catalog, revisions: Revisions): Promise<void> {
    await this.#loader.catchUp(catalog, revisions(CHANGES_REVISION));
  }

  #publish(): void {
    if (!this.#business || !this.#goods) return;
    const { catalog, search } = this.#goods;
    const { record, stores, rules } = this.#business;
    this.#current = {
      ...record,
      url: this.#url,
      stores,
      rules,
      catalog,
      search,
      holds: this.#holds,
      extensions: this.#extensions,
    };
  }
}
