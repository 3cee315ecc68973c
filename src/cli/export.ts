import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Argument, type Command } from 'commander';
import { exportCsv } from '../importing/export.ts';
import { IMPORT_KINDS, type ImportKind } from '../importing/report.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addExportCommand(program: Command): void {
  shopCommand(program, 'export')
    .description('write stores, products or inventory as CSV that imports again unchanged')
    .addArgument(new Argument('<kind>', 'what to write').choices(IMPORT_KINDS))
    .argument('[file]', 'where to write it; - is standard output', '-')
    .action((kind: ImportKind, path: string, options: ShopOptions) =>
      withDatabase(options, (database) =>
        pipeline(exportCsv(database.read, kind), path === '-' ? process.stdout : createWriteStream(path)),
      ),
    );
}
