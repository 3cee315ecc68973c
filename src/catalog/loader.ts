import type { Sql } from '../storage/database.ts';
import { Catalog, Range } from './catalog.ts';
import { applyChanges } from './changes.ts';
import { type Part, PRODUCTS_PART, readPages, readParts, storeOfPart } from './generations.ts';
import { readItemPages } from './parts.ts';
import { type Column, Shelf, type ShelfField } from './shelf.ts';
import { type ShelfPage, unpackShelfPage } from './shelf-page.ts';
import { Slots } from './slots.ts';

/** Reads the catalog into memory, and again after each import: only the parts that the import replaced. */
export class CatalogLoader {
  readonly #sql: Sql;
  /** Kept for as long as the process runs, so that shelves outlive a new product file. */
  readonly #slots = new Slots();
  readonly #changeRevisions = new WeakMap<Catalog, number>();
  #last: { catalog: Catalog; parts: Part[] } | undefined;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** The live generation. Follow with `catchUp` for the changes that were pushed since. */
  async load(): Promise<Catalog> {
    const parts = await readParts(this.#sql);
    let range = new Range();
    const shelves = new Map<string, Shelf>();
    for (const part of parts) {
      const isKept = this.#last?.parts.some((old) => old.part === part.part && old.generation === part.generation);
      const kept = isKept ? this.#last?.catalog : undefined;
      const storeId = storeOfPart(part.part);
      if (storeId !== undefined) shelves.set(storeId, kept?.shelf(storeId) ?? (await this.#loadShelf(part)));
      if (part.part === PRODUCTS_PART) {
        range = kept?.range ?? (await Range.of(readItemPages(this.#sql, part), this.#slots));
      }
    }
    const listedOnly = parts.some((part) => part.complete === 1);
    const catalog = new Catalog(range, shelves, listedOnly);
    this.#last = { catalog, parts };
    return catalog;
  }

  async catchUp(catalog: Catalog, changeRevision: number): Promise<void> {
    const from = this.#changeRevisions.get(catalog) ?? 0;
    if (from >= changeRevision) return;
    await applyChanges(this.#sql, catalog, this.#slots, from, changeRevision);
    this.#changeRevisions.set(catalog, changeRevision);
  }

  async #loadShelf(part: Part): Promise<Shelf> {
    const shelf = new Shelf();
    shelf.changeRevision = part.change_revision;
    for await (const page of readPages<ShelfPage>(this.#sql, part)) {
      const { ids, ...columns } = unpackShelfPage(page);
      const slots = ids.map((id) => this.#slots.of(id));
      for (const slot of slots) shelf.listed.set(slot, true);
      for (const [field, values] of Object.entries(columns)) {
        const column = shelf.columns[field as ShelfField] as Column<unknown>;
        for (let row = 0; row < slots.length; row++) column.set(slots[row] as number, values[row] ?? undefined);
      }
    }
    return shelf;
  }
}
