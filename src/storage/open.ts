import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import type { Database } from './database.ts';
import { migrate } from './migrate.ts';
import { SqliteDatabase } from './sqlite.ts';

export interface StorageOptions {
  /** The folder of the SQLite database; `./data` by default. */
  dataDir?: string;
  /** A PostgreSQL connection URL, used in place of SQLite. */
  databaseUrl?: string;
}

const DEFAULT_FOLDER = './data';

/** Where the shop is, in words that hold no password. */
export function placeOf({ dataDir = DEFAULT_FOLDER, databaseUrl }: StorageOptions): string {
  return databaseUrl ? 'PostgreSQL' : dataDir;
}

export function sqliteFile(dataDir: string): string {
  return join(dataDir, 'shop.db');
}

/** Opens the database and migrates it. Without `create`, a mistyped folder is an error and not a new, empty shop. */
export async function openDatabase(options: StorageOptions, { create = false } = {}): Promise<Database> {
  const database = await connect(options, { create });
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Opens the database as it is. */
export async function connect(options: StorageOptions, { create = false } = {}): Promise<Database> {
  const { dataDir = DEFAULT_FOLDER, databaseUrl } = options;
  if (databaseUrl) return new (await import('./postgres.ts')).PostgresDatabase(databaseUrl);
  if (!create && !existsSync(sqliteFile(dataDir))) {
    throw new UserError(`There is no shop in ${dataDir}. Run "ucp-grocer init" first, or name its folder with --data.`);
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return SqliteDatabase.open(sqliteFile(dataDir));
}
