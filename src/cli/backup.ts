import { createReadStream, statSync } from 'node:fs';
import type { Command } from 'commander';
import { backUp } from '../backup/back-up.ts';
import { backUpToFile } from '../backup/backup-file.ts';
import { openBackup } from '../backup/format.ts';
import { restore } from '../backup/restore.ts';
import { UserError } from '../errors.ts';
import { connect, placeOf } from '../storage/open.ts';
import { prepareDemo, type ShopOptions, shopCommand, storageOptions } from './options.ts';

export function addBackupCommand(program: Command): void {
  shopCommand(program, 'backup')
    .description('write the whole shop to one file; it may go on serving meanwhile')
    .argument('<file>', 'an earlier backup there is replaced; "-" is standard output')
    .action(async (file: string, options: ShopOptions) => {
      await prepareDemo(options);
      const storage = storageOptions(options);
      // Not migrated, so that a backup taken before an upgrade is one that the old release can restore.
      const database = await connect(storage);
      const writing = file === '-' ? backUp(database, process.stdout) : backUpToFile(database, file);
      const rows = await writing.finally(() => database.close());
      if (file !== '-') console.log(`Backed up ${rows.toLocaleString('en')} rows from ${placeOf(storage)} to ${file}.`);
    });
}

export function addRestoreCommand(program: Command): void {
  shopCommand(program, 'restore')
    .description('load a backup into a new folder or an empty PostgreSQL database, whichever it was taken from')
    .argument('<file>', '"-" is standard input')
    .action(async (file: string, options: ShopOptions) => {
      const storage = storageOptions(options);
      if (file !== '-' && statSync(file).isDirectory()) {
        throw new UserError(`${file} is a folder. Name the file that "ucp-grocer backup" wrote.`);
      }
      const input = file === '-' ? process.stdin : createReadStream(file);
      try {
        const backup = await openBackup(input);
        const database = await connect(storage, { create: true });
        const rows = await restore(database, backup).finally(() => database.close());
        console.log(
          `Restored ${rows.toLocaleString('en')} rows to ${placeOf(storage)}: the shop as it was at ${backup.header.taken_at}.`,
        );
      } finally {
        input.destroy();
      }
    });
}
