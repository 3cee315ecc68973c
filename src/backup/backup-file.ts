import { createReadStream, createWriteStream, existsSync, openSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UserError } from '../errors.ts';
import { randomSecret } from '../secrets.ts';
import type { Database } from '../storage/database.ts';
import { backUp } from './back-up.ts';
import { openBackup } from './format.ts';

/** The file appears only once it is whole and on disk, so a backup that fails never spoils the one before. */
export async function backUpToFile(database: Database, path: string): Promise<number> {
  if (existsSync(path) && !(await mayReplace(path))) {
    throw new UserError(`${path} is already there and is not a backup, so it was left alone. Name another file.`);
  }
  if (!existsSync(dirname(path))) throw new UserError(`There is no folder ${dirname(path)} to write the backup in.`);
  const partial = `${path}.${randomSecret(4)}.partial`;
  try {
    // It holds shoppers' addresses and the shop's keys, so only its owner may read it.
    const rows = await backUp(
      database,
      createWriteStream(partial, { fd: openSync(partial, 'wx', 0o600), flush: true }),
    );
    await rename(partial, path);
    return rows;
  } finally {
    await rm(partial, { force: true });
  }
}

async function mayReplace(path: string): Promise<boolean> {
  const file = await stat(path);
  if (!file.isFile() || file.size === 0) return file.isFile();
  const input = createReadStream(path);
  return openBackup(input)
    .then(Boolean, () => false)
    .finally(() => input.destroy());
}
