import { readFileSync } from 'node:fs';
import type { SourceProduct } from '../support/shop-files.ts';

/** A search is right when its first hit is acceptable; where nothing is, when it has no hits. */
export interface Labelled {
  query: string;
  kind: string;
  acceptable: Set<string>;
}

export function readLabelledIds(path: string): Labelled[] {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const { query, kind, acceptable } = JSON.parse(line) as { query: string; kind: string; acceptable: number[] };
      return { query, kind, acceptable: new Set(acceptable.map(String)) };
    });
}

/** Applies the rules of `queries.txt` to any catalog, and leaves out the queries that do not apply to it. */
export function labelByRules(products: SourceProduct[]): Labelled[] {
  const rows = readFileSync(new URL('queries.txt', import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(' ; ') as [string, string, ...string[]]);
  const named = new Map(rows.filter(([kind]) => kind.startsWith('@')).map(([name, pattern]) => [name, pattern]));
  const texts = products.map(({ title, product_type }) =>
    `${title} [${product_type}]`.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase(),
  );
  return rows.flatMap(([kind, query, ...rules]) => {
    if (kind.startsWith('@')) return [];
    const tests = rules.map((rule) => {
      const isRefusal = rule.startsWith('!');
      const source = rule.replace(/^!/, '').replace(/@\w+/g, (name) => named.get(name) as string);
      // A rule looks at the title alone, unless it names the bracket that the category is in.
      const pattern = new RegExp(`^[^[]*?(?:${source})`);
      return (text: string): boolean => pattern.test(text) !== isRefusal;
    });
    const ids = products.filter((_, at) => tests.every((test) => test(texts[at] as string))).map(({ id }) => id);
    const applies = (kind === 'not_sold') === (ids.length === 0);
    return applies ? [{ query, kind, acceptable: new Set(ids) }] : [];
  });
}
