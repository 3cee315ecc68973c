import { Kysely, PostgresDialect, type PostgresPoolClient, sql } from 'kysely';
import pg from 'pg';
import { UserError } from '../errors.ts';
import { type Database, MAX_QUEUED, QUEUE_FULL, type Sql, StorageUnavailable } from './database.ts';

const DEADLOCK = '40P01';
const TABLE_EXISTS = '42P07';
const NOT_PERMITTED = '42501';
const MAX_ATTEMPTS = 3;
const MAX_NAMED_STATEMENTS = 500;
const CONNECTIONS = 10;
const CONNECTION_WAIT_MS = 5000;
const QUERY_TIMEOUT_MS = 60_000;

export class PostgresDatabase implements Database {
  readonly read: Sql;
  readonly #pool: pg.Pool;
  readonly #statementNames = new Map<string, string>();

  constructor(url: string) {
    checkUrl(url);
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    this.#pool = new pg.Pool({
      connectionString: url,
      types,
      max: CONNECTIONS,
      keepAlive: true,
      connectionTimeoutMillis: CONNECTION_WAIT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      // A node that vanishes in mid-transaction would otherwise hold its locks until TCP gave up, hours later.
      idle_in_transaction_session_timeout: QUERY_TIMEOUT_MS,
    });
    // A lost connection fails its query, if it has one, and the pool replaces it. Unheard, it would end the process.
    this.#pool.on('error', () => {});
    this.#pool.on('connect', (client) => client.on('error', () => {}));
    const pool = { connect: () => this.#connect(), end: async () => {} };
    this.read = new Kysely({ dialect: new PostgresDialect({ pool }) });
  }

  async write<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.read.transaction().execute(work);
      } catch (error) {
        if ((error as { code?: string }).code !== DEADLOCK || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const transaction = this.read.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
    return transaction.execute(async (tx) => {
      await sql`set local idle_in_transaction_session_timeout = 0`.execute(tx);
      return work(tx);
    });
  }

  async lock(tx: Sql, name: string): Promise<void> {
    await sql`select pg_advisory_xact_lock(hashtext(${name}))`.execute(tx);
  }

  async close(): Promise<void> {
    await this.#pool.end();
  }

  async #connect(): Promise<PostgresPoolClient> {
    if (this.#pool.waitingCount >= MAX_QUEUED) throw QUEUE_FULL;
    const client = await this.#pool.connect().catch((error: unknown) => {
      throw new StorageUnavailable(error);
    });
    let isBroken = false;
    const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
      client.query({ name: values.length > 0 ? this.#nameOf(text) : undefined, text, values }).catch((error) => {
        if (!isOutage(error)) throw explained(error);
        isBroken = true;
        throw new StorageUnavailable(error);
      });
    return { query, release: () => client.release(isBroken) } as unknown as PostgresPoolClient;
  }

  /** The server plans a named statement once for each connection. */
  #nameOf(text: string): string | undefined {
    const names = this.#statementNames;
    if (!names.has(text) && names.size < MAX_NAMED_STATEMENTS) names.set(text, `s${names.size}`);
    return names.get(text);
  }
}

/** The driver's own error would print the password. A URL for a Unix socket has no host. */
function checkUrl(url: string): void {
  if (/^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace('@/', '@socket/'))) return;
  throw new UserError(
    'The database URL must have the form postgres://user:password@host:5432/name, with signs such as / and # in ' +
      'the password percent-encoded.',
  );
}

/** Two mistakes in setting up a database, which the first migration meets. */
function explained(error: pg.DatabaseError): Error {
  if (error.code === TABLE_EXISTS) {
    return new UserError(`This database is another program's: ${error.message}. Give the shop one of its own.`);
  }
  if (error.code !== NOT_PERMITTED) return error;
  return new StorageUnavailable(new Error(`${error.message}. The role in the URL must own the database.`));
}

/** SQLSTATE classes 08, 53, 57 and 58 are connection, resource, shutdown and system faults; 25006 is a standby. */
function isOutage(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || /^(08|53|57|58|25006)/.test(error.code ?? '');
}
