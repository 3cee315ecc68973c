import DataLoader from 'dataloader';
import type { Compilable } from 'kysely';
import type { Sql } from './database.ts';
import { prepare } from './prepare.ts';

/** A batch is padded to one of these, so that the database has few statements to plan. */
const SIZES = [1, 2, 4, 8, 16, 32, 64];

/**
 * Reads one row by a key. Calls that come together share a query, which on PostgreSQL is one round trip for them all.
 * Nothing is remembered, so a call sees all that was committed before it.
 */
export function lookUp<Key extends string, Row extends Record<Key, string>>(
  column: Key,
  select: (sql: Sql, keys: string[]) => Compilable<Row>,
): (sql: Sql, key: string) => Promise<Row | undefined> {
  const queries = SIZES.map((length) => {
    const padded = (key: (at: number) => string | undefined): string[] =>
      Array.from({ length }, (_, at) => key(at) as string);
    const query = prepare((sql, keys: string[]) =>
      select(
        sql,
        padded((at) => keys[at]),
      ),
    );
    return {
      length,
      run: (sql: Sql, keys: readonly string[]) =>
        query(
          sql,
          padded((at) => keys[at] ?? keys[0]),
        ),
    };
  });

  async function load(sql: Sql, keys: readonly string[]): Promise<(Row | undefined)[]> {
    const { run } = queries.find(({ length }) => length >= keys.length) as (typeof queries)[number];
    const byKey = new Map<string, Row>((await run(sql, keys)).rows.map((row) => [row[column], row]));
    return keys.map((key) => byKey.get(key));
  }

  const loaders = new WeakMap<Sql, DataLoader<string, Row | undefined>>();
  return (sql, key) => {
    let loader = loaders.get(sql);
    if (!loader) {
      loader = new DataLoader((keys) => load(sql, keys), { cache: false, maxBatchSize: SIZES.at(-1) });
      loaders.set(sql, loader);
    }
    return loader.load(key);
  };
}
