import { setImmediate as nextTurn } from 'node:timers/promises';
import { ahead } from '../ahead.ts';
import type { Sql } from '../storage/database.ts';

/*
 * The catalog is stored in parts: the products, and one shelf for each store. A part is a run of JSON pages, which is
 * far quicker to write and to load than a row for each item and store. An import writes new pages under a generation
 * of its own, in short transactions, and then points the parts at them in one.
 */

declare module '../storage/database.ts' {
  interface Tables {
    catalog_parts: Part;
    catalog_pages: { generation: string; part: string; page: number; content: string };
  }
}

export interface Part {
  part: string;
  generation: string;
  pages: number;
  /** 1 for a shelf that has had a complete inventory file. */
  complete: number;
  /** The pushed changes up to this revision are in the pages, or were superseded by them. */
  change_revision: number;
}

export const CATALOG_REVISION = 'catalog';
export const PRODUCTS_PART = 'products';
const SHELF_PREFIX = 'shelf:';
const PAGES_PER_READ = 2;

export function shelfPart(storeId: string): string {
  return SHELF_PREFIX + storeId;
}

export function storeOfPart(part: string): string | undefined {
  return part.startsWith(SHELF_PREFIX) ? part.slice(SHELF_PREFIX.length) : undefined;
}

export function readParts(sql: Sql): Promise<Part[]> {
  return sql.selectFrom('catalog_parts').selectAll().execute();
}

/** A later import replaced a part, and cleared its pages, while they were being read. */
export class GenerationGone extends Error {}

export async function* readPages<Page>(sql: Sql, { generation, part, pages }: Part): AsyncGenerator<Page> {
  const read = (first: number): Promise<{ content: string }[]> =>
    sql
      .selectFrom('catalog_pages')
      .select('content')
      .where((eb) => eb.and({ generation, part }))
      .where((eb) => eb.between('page', first, first + PAGES_PER_READ - 1))
      .orderBy('page')
      .execute();
  let next: ReturnType<typeof read> | undefined;
  for (let first = 0; first < pages; first += PAGES_PER_READ) {
    const rows = await (next ?? read(first));
    if (rows.length < Math.min(PAGES_PER_READ, pages - first)) throw new GenerationGone(`Pages of ${part} are gone.`);
    // A database server fetches the next pages while these are parsed.
    next = first + PAGES_PER_READ < pages ? ahead(read(first + PAGES_PER_READ)) : undefined;
    for (const { content } of rows) {
      await nextTurn();
      yield JSON.parse(content) as Page;
    }
  }
}
