import type BetterSqlite from 'better-sqlite3';
import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Sql, StorageUnavailable } from './database.ts';

/** Kysely over one open connection. Unlike Kysely's own driver it keeps prepared statements and takes no mutex. */
export function sqliteSql(database: BetterSqlite.Database): Sql {
  const connection = new CachingConnection(database);
  class Driver extends DummyDriver {
    override async acquireConnection(): Promise<DatabaseConnection> {
      return connection;
    }
  }
  return new Kysely({
    dialect: {
      createAdapter: () => new SqliteAdapter(),
      createDriver: () => new Driver(),
      createIntrospector: (sql) => new SqliteIntrospector(sql),
      createQueryCompiler: () => new SingleWriterCompiler(),
    },
  });
}

/** SQLite has one writer and so no row locks: `FOR UPDATE` and `SKIP LOCKED` are left out. */
class SingleWriterCompiler extends SqliteQueryCompiler {
  protected override visitSelectModifier(node: Parameters<SqliteQueryCompiler['visitSelectModifier']>[0]): void {
    if (node.modifier !== 'ForUpdate' && node.modifier !== 'SkipLocked') super.visitSelectModifier(node);
  }
}

class CachingConnection implements DatabaseConnection {
  readonly #statements: LRUCache<string, BetterSqlite.Statement>;

  constructor(database: BetterSqlite.Database) {
    this.#statements = new LRUCache({ max: 500, memoMethod: (text) => database.prepare(text) });
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    try {
      const statement = this.#statements.memo(sql);
      if (statement.reader) return { rows: statement.all(parameters) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    } catch (error) {
      throw classifySqliteError(error);
    }
  }

  streamQuery(): never {
    throw new Error('Read large results in pages: a stream would hold the connection.');
  }
}

export function classifySqliteError(error: unknown): unknown {
  const code = (error as { code?: string }).code ?? '';
  return /^SQLITE_(BUSY|FULL|IOERR|READONLY|NOMEM|CANTOPEN|CORRUPT|NOTADB)/.test(code)
    ? new StorageUnavailable(error)
    : error;
}
