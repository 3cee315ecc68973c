import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../errors.ts';
import { readShopRecord } from '../settings/shop-record.ts';
import type { Database } from '../storage/database.ts';
import { openDatabase, type StorageOptions } from '../storage/open.ts';

export interface ShopOptions {
  data?: string;
  demo?: boolean;
  databaseUrl?: string;
}

/** Adds a command with the options that say where the shop is. */
export function shopCommand(parent: Command, name: string): Command {
  return parent
    .command(name)
    .option('--data <dir>', 'the folder that holds the shop (default: "./data")')
    .option('--demo', 'use the demo shop, in "./demo-data" unless --data names a folder')
    .addOption(new Option('--database-url <url>', 'use PostgreSQL in place of SQLite').env('UCP_GROCER_DATABASE_URL'));
}

export function storageOptions({ data, demo, databaseUrl }: ShopOptions): StorageOptions {
  if (data && databaseUrl) {
    throw new UserError(
      '--data names a SQLite folder, and --database-url or UCP_GROCER_DATABASE_URL names PostgreSQL. Give only one.',
    );
  }
  return { dataDir: data ?? (demo ? './demo-data' : undefined), databaseUrl: databaseUrl || undefined };
}

/** With `--demo`, any command finds the demo shop there, whichever runs first. */
export async function prepareDemo(options: ShopOptions): Promise<void> {
  if (options.demo) await (await import('../demo.ts')).ensureDemo(storageOptions(options));
}

/** Runs `work` on the database of an existing shop, and closes it. */
export async function withDatabase<T>(options: ShopOptions, work: (database: Database) => Promise<T>): Promise<T> {
  await prepareDemo(options);
  const database = await openDatabase(storageOptions(options));
  try {
    await readShopRecord(database.read);
    return await work(database);
  } finally {
    await database.close();
  }
}

/** An option that may be given several times, each time with one of `choices`. */
export function repeatable(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, `${description}; repeat it for several`)
    .choices(choices)
    .argParser((value, earlier?: string[]) => {
      if (!choices.includes(value)) throw new InvalidArgumentError(`Use one of: ${choices.join(', ')}.`);
      return [...new Set([...(earlier ?? []), value])];
    });
}
