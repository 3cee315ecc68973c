import Database from 'better-sqlite3';
import MiniSearch from 'minisearch';
import type { SourceProduct } from '../support/shop-files.ts';

/** Gives the id of the first hit for each query. */
export type Engine = (queries: string[]) => Promise<(string | undefined)[]>;

const MEASURES =
  /(?<!\p{L})(?:[\d¼-¾⅐-⅞]+|(?:c|cup|tsp|tbsp|teaspoon|tablespoon|oz|fl|ounce|lb|pound|g|gram|kg|ml|litre|pint|inch|cm|can|tin|jar|clove|sprig|stalk|bunch|pinch|handful|small|medium|large|ripe|finely|freshly|chopped|of|a)(?:e?s)?(?!\p{L}))/giu;

/** The help that the other engines are given: a recipe line without its quantities, brackets and remarks. */
export function stripQuantities(line: string): string {
  const [name = ''] = line.replace(/\(.*?\)/g, ' ').split(',');
  const isRecipe = /^\P{L}/u.test(line);
  return (isRecipe ? name.replace(MEASURES, ' ') : name).replace(/[^\p{L}\p{N}']+/gu, ' ').trim() || line;
}

/** BM25 with stemming: all of the words, or failing that any of them. */
export function fts5(products: SourceProduct[]): Engine {
  const database = new Database(':memory:');
  database.exec(
    "create virtual table products using fts5(id unindexed, title, category, tokenize = 'porter unicode61')",
  );
  const insert = database.prepare('insert into products values (?, ?, ?)');
  database.transaction(() => {
    for (const { id, title, product_type } of products) insert.run(id, title, product_type);
  })();
  const first = database
    .prepare<[string], string>(
      'select id from products where products match ? order by bm25(products, 0, 4, 1) limit 1',
    )
    .pluck();
  return async (queries) =>
    queries.map((query) => {
      const words = stripQuantities(query).split(' ');
      const quoted = words.map((word) => `"${word.replaceAll('"', '')}"`);
      return first.get(quoted.join(' AND ')) ?? first.get(quoted.join(' OR '));
    });
}

/** Without plural endings and with typo tolerance: all of the words, or failing that any of them. */
export function miniSearch(products: SourceProduct[]): Engine {
  const index = new MiniSearch<SourceProduct>({
    fields: ['title', 'product_type'],
    processTerm: (term) =>
      term
        .toLowerCase()
        .replace(/ies$/, 'y')
        .replace(/(?<=o)es$|(?<!s)s$/, ''),
    searchOptions: { boost: { title: 4 } },
  });
  index.addAll(products);
  return async (queries) =>
    queries.map((query) => {
      const first = (combineWith: 'AND' | 'OR', fuzzy: number | false): string | undefined =>
        index.search(stripQuantities(query), { combineWith, fuzzy })[0]?.id;
      return first('AND', false) ?? first('AND', 0.2) ?? first('OR', 0.2);
    });
}
