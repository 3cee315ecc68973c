import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { download } from '../importing/download.ts';
import type { Field } from '../importing/fields.ts';
import { RecordedImport } from '../importing/history.ts';
import { importFile, type Source } from '../importing/import-file.ts';
import { importImages } from '../importing/import-images.ts';
import type { Mapping } from '../importing/mapping/columns.ts';
import { counted, IMPORT_KINDS, type ImportKind, some } from '../importing/report.ts';
import { faultLines, progressLine, summaryLines } from '../importing/report-text.ts';
import type { ImportOptions, Progress } from '../importing/run.ts';
import { ENCODINGS } from '../settings/feeds.ts';
import type { Database } from '../storage/database.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

const PROGRESS_EVERY_MS = 2000;

interface Flags extends ShopOptions, Pick<ImportOptions, 'delta' | 'dryRun' | 'confirm' | 'store' | 'encoding'> {
  map?: Mapping['columns'];
  acceptMapping?: boolean;
  decimalMark?: Mapping['decimal_mark'];
  dateOrder?: Mapping['date_order'];
  checkDigits?: 'add' | 'keep';
  json?: boolean;
}

export function addImportCommand(program: Command): void {
  shopCommand(program, 'import')
    .description('load stores, products or inventory from a file, or images from a folder')
    .addArgument(new Argument('<kind>', 'what the file holds').choices([...IMPORT_KINDS, 'images']))
    .argument(
      '<file>',
      'CSV or other delimited text, XLSX, RSS or Atom, also gzipped or zipped; a URL; - for standard input',
    )
    .option('--delta', 'the file lists only changes: withdraw nothing')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--confirm', 'apply a file that looks cut short or implausible')
    .option('--store <code>', 'the store of a file that has no store column')
    .option(
      '--map <header=field>',
      'read a column as this field, or ignore it with "header="; repeat it for several',
      addPair,
    )
    .option('--accept-mapping', 'read unknown columns as the fields that they suggest')
    .addOption(
      new Option('--encoding <name>', 'of a text file that does not state its own (default: utf-8)').choices(ENCODINGS),
    )
    .addOption(new Option('--decimal-mark <mark>', 'settles numbers such as 1,250').choices(['.', ',']))
    .addOption(new Option('--date-order <order>', 'settles dates such as 03/04/2027').choices(['mdy', 'dmy']))
    .addOption(
      new Option('--check-digits <action>', 'add one to each barcode, or keep them as they are').choices([
        'add',
        'keep',
      ]),
    )
    .option('--json', 'print the report as JSON')
    .addHelpText(
      'after',
      '\nExits 0 when every row loaded, 2 when some were skipped, and 1 when nothing changed because of a fault.',
    )
    .action(async (kind: ImportKind | 'images', path: string, flags: Flags) => {
      // Each store's rows are garbage once written, and V8 would let them grow to three times what is live.
      setFlagsFromString('--heap-growing-percent=150');
      process.exitCode = await withDatabase(flags, (database) =>
        kind === 'images' ? loadImages(database, path, flags) : loadFile(database, kind, path, flags),
      );
    });
}

function addPair(pair: string, earlier: Mapping['columns']): Mapping['columns'] {
  const [, header, field] = /^(.+)=([^=]*)$/s.exec(pair) ?? [];
  if (!header) throw new InvalidArgumentError('Write it as "Item Description=title".');
  return { ...earlier, [header.trim()]: (field?.trim() as Field) || null };
}

async function sourceOf(path: string): Promise<Source & { name: string }> {
  if (path === '-') return { content: process.stdin, name: 'standard input' };
  if (!/^https?:\/\//i.test(path)) return { path, name: basename(path) };
  const { Outbound } = await import('../outbound.ts');
  return {
    content: download(new Outbound({ allowLoopback: true }), { url: path }),
    name: URL.parse(path)?.host ?? 'URL',
  };
}

function progressPrinter(): (progress: Progress) => void {
  let printedAt = Date.now();
  return (progress) => {
    if (Date.now() - printedAt < PROGRESS_EVERY_MS) return;
    printedAt = Date.now();
    console.error(progressLine(progress));
  };
}

async function loadFile(database: Database, kind: ImportKind, path: string, flags: Flags): Promise<number> {
  const source = await sourceOf(path);
  const request = {
    ...flags,
    ...source,
    kind,
    columns: flags.map,
    acceptSuggestions: flags.acceptMapping,
    decimal_mark: flags.decimalMark,
    date_order: flags.dateOrder,
    add_check_digits: flags.checkDigits && flags.checkDigits === 'add',
    onProgress: progressPrinter(),
  };
  const origin = { source: source.name, actor: 'command line' };
  const report = await (flags.dryRun
    ? importFile(database, request)
    : new RecordedImport(database, request, origin).run());
  if (flags.json) console.log(JSON.stringify(report, null, 2));
  else {
    for (const line of faultLines(report)) console.error(line);
    for (const line of summaryLines(report)) console.log(line);
  }
  if (report.outcome === 'failed' || report.outcome === 'needs_confirmation') return 1;
  return report.problem_count > 0 ? 2 : 0;
}

async function loadImages(database: Database, folder: string, { dryRun, json }: Flags): Promise<number> {
  const report = await importImages(database, folder, dryRun);
  const { added, changed, unchanged, problems, unused } = report;
  if (json) console.log(JSON.stringify(report, null, 2));
  else {
    for (const { file, cause } of problems) console.error(`${file}: ${cause}`);
    console.log(`Images: ${added} added, ${changed} changed, ${unchanged} unchanged.`);
    if (unused.length > 0) console.log(`No product shows ${counted(unused.length, 'image')} yet: ${some(unused, 10)}.`);
    if (dryRun) console.log('This was a dry run. Nothing was changed.');
  }
  return problems.length === 0 ? 0 : added + changed + unchanged > 0 ? 2 : 1;
}
