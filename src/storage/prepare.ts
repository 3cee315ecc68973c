import type { Compilable, CompiledQuery, QueryResult } from 'kysely';
import type { Sql } from './database.ts';

/**
 * Builds a query on a hot path once, not for each call. `build` sees stand-ins for the parameters, so it must pass
 * them to the query builder as they are.
 */
export function prepare<Parameters extends object, Row>(
  build: (sql: Sql, parameters: Parameters) => Compilable<Row>,
): (sql: Sql, parameters: Parameters) => Promise<QueryResult<Row>> {
  const standIns = new Proxy({}, { get: (_, name) => Symbol(String(name)) }) as Parameters;
  const byDialect = new WeakMap<object, CompiledQuery<Row>>();
  return (sql, parameters) => {
    const executor = sql.getExecutor();
    let query = byDialect.get(executor.adapter);
    if (!query) {
      query = build(sql, standIns).compile();
      byDialect.set(executor.adapter, query);
    }
    const values = query.parameters.map((value) =>
      typeof value === 'symbol' ? parameters[value.description as keyof Parameters] : value,
    );
    const bound = { ...query, parameters: values };
    return executor.provideConnection((connection) => connection.executeQuery<Row>(bound));
  };
}
