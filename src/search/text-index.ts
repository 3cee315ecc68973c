import Database, { type Statement } from 'better-sqlite3';
import type { Pacer } from './pacer.ts';

const PAGES_PER_MERGE = 8;

/**
 * Finds the documents that have some terms, with SQLite's FTS5 in memory, whichever database holds the shop. Documents
 * are numbered best first and FTS5 reads them in that order, so a search stops early however many there are.
 */
export class TextIndex {
  readonly #select: Statement<[string, number, number], number>;

  private constructor(database: Database.Database) {
    this.#select = database
      .prepare<[string, number, number], number>(
        'select rowid from documents where documents match ? and rowid > cast(? as integer) order by rowid limit ?',
      )
      .pluck();
  }

  /** Terms are whole numbers, so no text of a shopper's ever reaches FTS5's query language. */
  static async build(count: number, termsOf: (document: number) => number[], pacer: Pacer): Promise<TextIndex> {
    const database = new Database(':memory:');
    database.exec(`
      create virtual table documents using fts5(terms, content = '', detail = none, columnsize = 0, tokenize = ascii);
      begin`);
    const insert = database.prepare('insert into documents (rowid, terms) values (?, ?)');
    await pacer.each(count, (document) => insert.run(document, termsOf(document).join(' ')));
    database.exec('commit');

    // FTS5's "optimize" in small steps. A step that changes fewer than two rows found nothing left to merge.
    const merge = database.prepare(`insert into documents (documents, rank) values ('merge', -${PAGES_PER_MERGE})`);
    const changes = database.prepare<[], number>('select total_changes()').pluck();
    for (let before = -2; (changes.get() as number) - before >= 2; await pacer.pause()) {
      before = changes.get() as number;
      merge.run();
    }
    return new TextIndex(database);
  }

  /** The first documents after a given one that have all of the terms. */
  find(terms: number[], limit: number, after = -1): number[] {
    return this.#select.all(terms.join(' '), after, limit);
  }
}
