import { CHANGES_REVISION } from '../catalog/changes.ts';
import { Draft, readPartsByName } from '../catalog/draft.ts';
import { GenerationGone, type Part, PRODUCTS_PART, shelfPart } from '../catalog/generations.ts';
import type { ShelfRow } from '../catalog/item.ts';
import { itemPages, readItems, readShelfRows, shelfPages, type Withdrawn } from '../catalog/parts.ts';
import { UserError } from '../errors.ts';
import { readStores, type Store } from '../locations/store.ts';
import { readRevisions } from '../storage/revisions.ts';
import type { Row } from './formats/table.ts';
import { ProductImport } from './import-products.ts';
import { mergeShelf } from './import-shelf.ts';
import { ItemIndex, idFieldOf } from './item-index.ts';
import { KnownNames } from './known-names.ts';
import { Findings, some } from './report.ts';
import { Parsers } from './rows/parsers.ts';
import type { Run } from './run.ts';
import { Spool } from './spool.ts';
import { UnitChanges } from './unit-changes.ts';
import { CodeIndex } from './values/codes.ts';

/** Imports products or inventory: sorts the rows by part, writes each part anew, and makes them all live at once. */
export async function importCatalog(run: Run): Promise<Findings> {
  const { read } = run.database;
  const changeRevision = (await readRevisions(read))(CHANGES_REVISION);
  const catalogImport = new CatalogImport(run, await readStores(read), changeRevision);
  try {
    await catalogImport.sortRows();
    return await catalogImport.apply();
  } finally {
    await catalogImport.close();
  }
}

class CatalogImport {
  readonly #run: Run;
  readonly #stores: Map<string, Store>;
  /** Changes pushed after this revision are newer than the file, and stay on top of it. */
  readonly #changeRevision: number;
  readonly #spool = new Spool();
  readonly #draft: Draft;
  readonly #drafted = new Set<string>();
  readonly #sorting = new Findings();
  readonly #findings = new Map<string, Findings>();
  readonly #strays = new Set<string>();
  readonly #parsers = new Map<string, Parsers>();
  readonly #unitChanges = new UnitChanges();
  /** Whether each row is for one store. A product file may be so too: Instacart's, or the export of one store's till. */
  readonly #isByStore: boolean;
  #index: ItemIndex | undefined;
  #products: ProductImport | undefined;

  constructor(run: Run, stores: Store[], changeRevision: number) {
    this.#run = run;
    this.#stores = new Map(stores.map((store) => [shelfPart(store.id), store]));
    this.#changeRevision = changeRevision;
    this.#draft = new Draft(run.database);
    const { options, sheet } = run;
    this.#isByStore = options.kind === 'inventory' || Boolean(options.store) || sheet.sampleOf('store_code').length > 0;
  }

  async sortRows(): Promise<void> {
    const { database, sheet, options } = this.#run;
    const partOfRow = this.#isByStore ? this.#shelfOfRow() : () => PRODUCTS_PART;
    for await (const batch of sheet.batches(new KnownNames(database.read, [...this.#stores.values()]))) {
      for (const row of batch) {
        sheet.cells.at(row);
        const part = partOfRow();
        if (part) this.#spool.add(part, row);
      }
      await this.#spool.endBatch();
      options.onProgress?.({ rows: sheet.rowsRead, parts_done: 0, parts: 0 });
    }
  }

  async apply(): Promise<Findings> {
    const { sheet, options } = this.#run;
    const parts = this.#spool.parts;
    if (this.#isByStore && options.kind === 'products') parts.unshift(PRODUCTS_PART);
    for (let names = new Set(parts); ; ) {
      for (const name of names) {
        await this.#writePart(name);
        if (!this.#unitChanges.isEmpty && name === PRODUCTS_PART)
          for (const shelf of this.#stores.keys()) names.add(shelf);
        const done = this.#findings.size;
        options.onProgress?.({
          rows: sheet.rowsRead,
          parts_done: done,
          parts: Math.max(parts.length, names.size, done),
        });
      }
      const total = new Findings();
      for (const findings of [this.#sorting, ...this.#findings.values()]) total.add(findings);
      total.concerns.push(...this.#unitChanges.concerns());
      await this.#noteEmptyStores(total);
      if (!this.#run.accepts(total)) return total;
      names = new Set(await this.#draft.publish());
      if (names.size === 0) return total;
    }
  }

  async close(): Promise<void> {
    await this.#spool.close();
    if (!this.#run.options.dryRun) await this.#draft.tidy();
  }

  #shelfOfRow(): () => string | undefined {
    const { cells } = this.#run.sheet;
    const ids = [...this.#stores.values()].map((store) => store.id);
    if (ids.length === 0) throw new UserError('The shop has no stores yet. Import the stores before their inventory.');
    const codes = new CodeIndex(ids);
    const parts = new Map(ids.map((id) => [id, shelfPart(id)]));
    const unknown = `is not one of the shop's stores (${some(ids, 5)})`;
    const { store } = this.#run.options;
    const hasColumn = cells.hasColumn('store_code');
    const only = store ? codes.find(store) : ids.length === 1 && !hasColumn ? ids[0] : undefined;
    if (store && !only) throw new UserError(`"${store}" ${unknown}.`);
    if (!only && !hasColumn) {
      throw new UserError(
        `The file has no column for store_code. Say which store it is for with --store (${some(ids, 5)}).`,
      );
    }
    return () => {
      const code = cells.text('store_code');
      const id = code ? codes.find(code) : only;
      if (id && (!only || id === only)) return parts.get(id);
      if (!code) this.#strays.add(cells.text(idFieldOf(cells)) ?? '');
      this.#sorting.problem(
        cells.problem('store_code', id ? `is not ${only}, which the file is said to be for` : unknown),
      );
      return undefined;
    };
  }

  async #writePart(name: string): Promise<void> {
    const { database, options } = this.#run;
    const parts = await readPartsByName(database.read);
    const base = parts.get(name);
    const findings = new Findings();
    const store = this.#stores.get(name);
    try {
      const pages = store ? await this.#shelfPages(store, parts, findings) : await this.#productPages(base, findings);
      const complete = Number(
        store !== undefined && ((this.#spool.has(name) && !options.delta) || base?.complete === 1),
      );
      const change_revision = store ? Math.max(this.#changeRevision, base?.change_revision ?? 0) : 0;
      if (pages && !options.dryRun) {
        await this.#draft.write({ part: name, complete, change_revision }, base, pages);
        this.#drafted.add(name);
      }
      this.#findings.set(name, findings);
    } catch (error) {
      if (!(error instanceof GenerationGone)) throw error;
      await this.#writePart(name);
    }
  }

  async #productPages(base: Part | undefined, findings: Findings): Promise<Iterable<unknown>> {
    const withdrawn: Withdrawn[] = [];
    const old = await readItems(this.#run.database.read, base, withdrawn);
    const products = new ProductImport(this.#run, old, findings);
    const spool = this.#spool;
    async function* rows(): AsyncGenerator<Row[]> {
      for (const part of spool.parts) yield* spool.rowsOf(part);
    }
    const isForAllStores = spool.parts.length === this.#stores.size && this.#strays.size === 0;
    const items = await (this.#isByStore ? products.fromListings(rows, isForAllStores) : products.fromRows(rows));
    if (this.#isByStore) [this.#products, this.#index] = [products, new ItemIndex(items)];
    const earlier = [...withdrawn, ...old.values()];
    this.#unitChanges.find(earlier, items);
    return itemPages(items, earlier);
  }

  /** Nothing for a shelf that stays as it is. */
  async #shelfPages(
    store: Store,
    parts: Map<string, Part>,
    findings: Findings,
  ): Promise<Iterable<unknown> | undefined> {
    const { database, shop, sheet } = this.#run;
    const name = shelfPart(store.id);
    this.#index ??= new ItemIndex(await readItems(database.read, parts.get(PRODUCTS_PART)));
    const parsers = this.#parsers.get(store.timeZone) ?? new Parsers(shop, sheet.conventions, store.timeZone);
    this.#parsers.set(store.timeZone, parsers);
    const old = this.#index.newMap<ShelfRow>();
    await readShelfRows(database.read, store.id, parts.get(name), old);
    const hadOldPrices = this.#unitChanges.dropFrom(store.id, old);
    if (!this.#spool.has(name)) return hadOldPrices || this.#drafted.has(name) ? shelfPages(old) : undefined;
    const shelf = {
      storeId: store.id,
      batches: this.#spool.rowsOf(name),
      old,
      index: this.#index,
      parsers,
      strays: this.#strays,
      products: this.#products,
    };
    const rows = await mergeShelf(this.#run, shelf, findings);
    this.#unitChanges.forgetReplaced(store.id, rows);
    return shelfPages(rows);
  }

  async #noteEmptyStores(findings: Findings): Promise<void> {
    const { database, options } = this.#run;
    if (options.delta || !this.#isByStore || findings.loaded === 0) return;
    const parts = await readPartsByName(database.read);
    const empty = [...this.#stores].filter(([name]) => !this.#findings.get(name)?.loaded && !parts.get(name)?.pages);
    if (empty.length === 0) return;
    findings.notes.push(
      `Left with nothing to sell, as no inventory lists them: ${some(
        empty.map(([, store]) => store.id),
        100,
      )}.`,
    );
  }
}
