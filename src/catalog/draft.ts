import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { ahead } from '../ahead.ts';
import { randomSecret } from '../secrets.ts';
import type { Database, Sql, Tables } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';
import { DAY_MS } from '../time.ts';
import { CATALOG_REVISION, type Part, readParts, storeOfPart } from './generations.ts';

const ABANDONED_AFTER_MS = DAY_MS;
const CHARACTERS_PER_WRITE = 1_000_000;
const WRITES_BEHIND = 3;
const PAGES_PER_DELETE = 25;
const CHANGES_PER_DELETE = 2000;

type PageRun = Pick<Part, 'generation' | 'part'>;

/*
 * A generation is named `NUMBER.TIME.RANDOM`, and may replace only the one before it in number. So imports need no
 * lock: the slower of two finds that a part has moved on, and writes that part again. And once a part has reached a
 * number, every other generation up to it is rubbish, whether it was replaced, overtaken or killed.
 */
function numberOf(run: PageRun | undefined): number {
  return run ? Number.parseInt(run.generation, 10) : 0;
}

/** SQLite's other writers poll for its lock, and would never find it free between back-to-back transactions. */
async function writeInTurn<T>(database: Database, work: (tx: Sql) => Promise<T>): Promise<T> {
  const result = await database.write(work);
  await sleep(3);
  return result;
}

/** New parts of the catalog, which no shopper sees before `publish`. */
export class Draft {
  readonly #database: Database;
  readonly #parts = new Map<string, Part>();
  /** The latest writes. Each follows the one before it, and fails with it. */
  readonly #writes: Promise<unknown>[] = [];

  constructor(database: Database) {
    this.#database = database;
  }

  /** Writes the successor of `base`, the live part that the pages were worked out from. */
  async write(
    facts: Omit<Part, 'generation' | 'pages'>,
    base: Part | undefined,
    pages: Iterable<unknown>,
  ): Promise<void> {
    const part = { ...facts, generation: `${numberOf(base) + 1}.${Date.now()}.${randomSecret(6)}`, pages: 0 };
    this.#parts.set(part.part, part);
    const rows: Tables['catalog_pages'][] = [];
    for (const page of pages) {
      rows.push({ generation: part.generation, part: part.part, page: part.pages++, content: JSON.stringify(page) });
      const size = rows.reduce((sum, row) => sum + row.content.length, 0);
      if (size > CHARACTERS_PER_WRITE) await this.#writeBehind(rows.splice(0));
    }
    if (rows.length > 0) await this.#writeBehind(rows);
  }

  /** A database server stores these pages while the import works out the next. */
  async #writeBehind(rows: Tables['catalog_pages'][]): Promise<void> {
    const write = Promise.resolve(this.#writes.at(-1)).then(() =>
      writeInTurn(this.#database, (tx) => tx.insertInto('catalog_pages').values(rows).execute()),
    );
    await (this.#writes.push(ahead(write)) > WRITES_BEHIND ? this.#writes.shift() : nextTurn());
  }

  /** Makes all parts live for every node at once; or none, and names those that another import has replaced. */
  async publish(): Promise<string[]> {
    await this.#writes.at(-1);
    return this.#database.write(async (tx) => {
      await this.#database.lock(tx, CATALOG_REVISION);
      const live = await readPartsByName(tx);
      const parts = [...this.#parts.values()];
      const stale = parts.filter((part) => isRubbish(part, live.get(part.part), ABANDONED_AFTER_MS / 2));
      if (stale.length > 0) return stale.map((part) => part.part);
      await bumpRevision(tx, CATALOG_REVISION);
      for (const part of parts) {
        await tx
          .insertInto('catalog_parts')
          .values(part)
          .onConflict((conflict) => conflict.column('part').doUpdateSet(part))
          .execute();
      }
      return [];
    });
  }

  /** Clears what is not live: this draft if it was not published, and what any import replaced or left behind. */
  async tidy(): Promise<void> {
    const database = this.#database;
    await Promise.allSettled(this.#writes);
    const runs = await database.read.selectFrom('catalog_pages').select(['generation', 'part']).distinct().execute();
    const live = await readPartsByName(database.read);
    for (const run of runs) {
      const current = live.get(run.part);
      if (run.generation === current?.generation) continue;
      const isOwn = run.generation === this.#parts.get(run.part)?.generation;
      if (isOwn || isRubbish(run, current, ABANDONED_AFTER_MS)) await deletePages(database, run);
    }
    for (const part of live.values()) if (this.#parts.has(part.part)) await deleteAbsorbedChanges(database, part);
  }
}

export async function readPartsByName(sql: Sql): Promise<Map<string, Part>> {
  return new Map((await readParts(sql)).map((part) => [part.part, part]));
}

function isRubbish(run: PageRun, live: Part | undefined, maxAge: number): boolean {
  return numberOf(run) <= numberOf(live) || Number(run.generation.split('.')[1]) < Date.now() - maxAge;
}

async function deletePages(database: Database, run: PageRun): Promise<void> {
  await deleteInBatches(database, PAGES_PER_DELETE, (tx) => {
    const pages = tx
      .selectFrom('catalog_pages')
      .select('page')
      .where((eb) => eb.and(run));
    return tx
      .deleteFrom('catalog_pages')
      .where((eb) => eb.and(run))
      .where('page', 'in', pages.limit(PAGES_PER_DELETE))
      .executeTakeFirst();
  });
}

async function deleteAbsorbedChanges(database: Database, { part, change_revision }: Part): Promise<void> {
  const storeId = storeOfPart(part);
  if (storeId === undefined || change_revision === 0) return;
  await deleteInBatches(database, CHANGES_PER_DELETE, (tx) => {
    const items = tx
      .selectFrom('shelf_changes')
      .select('item_id')
      .where('store_id', '=', storeId)
      .where('revision', '<=', change_revision);
    return tx
      .deleteFrom('shelf_changes')
      .where('store_id', '=', storeId)
      .where('revision', '<=', change_revision)
      .where('item_id', 'in', items.limit(CHANGES_PER_DELETE))
      .executeTakeFirst();
  });
}

async function deleteInBatches(
  database: Database,
  batchSize: number,
  deleteBatch: (tx: Sql) => Promise<{ numDeletedRows: bigint }>,
): Promise<void> {
  let deleted = batchSize;
  while (deleted >= batchSize) deleted = Number((await writeInTurn(database, deleteBatch)).numDeletedRows);
}
