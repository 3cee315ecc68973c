import type { FileHandle } from 'node:fs/promises';
import { UserError } from '../errors.ts';
import { readShopRecord } from '../settings/shop-record.ts';
import type { Database } from '../storage/database.ts';
import { type Bytes, OpenFiles } from './formats/files.ts';
import { importCatalog } from './import-catalog.ts';
import { importStores } from './import-stores.ts';
import { checkColumns } from './mapping/columns.ts';
import { checkPriceHeaders } from './mapping/header-units.ts';
import { layoutOf, readMappings, saveMapping } from './mapping/saved.ts';
import { suggestFields } from './mapping/suggestions.ts';
import { counted, type Findings, type ImportReport, some } from './report.ts';
import type { ImportOptions } from './run.ts';
import { Sheet } from './sheet.ts';

export type Source = { path: string } | { content: Bytes } | { file: FileHandle };

export type ImportRequest = ImportOptions & Source;

/** Loads a file of stores, products or inventory. Shoppers see all of its good rows at once, or none. */
export function importFile(database: Database, request: ImportRequest): Promise<ImportReport> {
  return OpenFiles.use(async (files) => {
    const file =
      'file' in request
        ? request.file
        : await ('path' in request ? files.open(request.path) : files.copy(request.content));
    const sheet = await Sheet.open(file, files, request, await readMappings(database.read, request.kind));
    const report = await importSheet(database, sheet, request);
    report.notes.unshift(...layoutNotes(sheet));
    if (report.outcome === 'applied' && (await rememberMapping(database, sheet, request))) {
      report.notes.push('The mapping is saved, and will be used for files with these columns.');
    }
    return report;
  });
}

export async function importSheet(database: Database, sheet: Sheet, asked: ImportOptions): Promise<ImportReport> {
  const options = { ...asked, kind: sheet.kind };
  checkColumns(sheet.columns, options, sheet.saved);
  if (sheet.sample.length === 0) throw new UserError(sheet.table.truncation ?? 'The file has a header, but no rows.');
  const shop = await readShopRecord(database.read);
  checkPriceHeaders(sheet.columns, shop.currency, options.kind === 'products');
  const concernsOf = ({ concerns }: Findings): string[] => [sheet.table.truncation ?? [], concerns].flat();
  const outcomeOf = (findings: Findings): ImportReport['outcome'] => {
    if (findings.loaded === 0) return 'failed';
    if (options.dryRun) return 'dry_run';
    return concernsOf(findings).length > 0 && !options.confirm ? 'needs_confirmation' : 'applied';
  };
  const accepts = (findings: Findings): boolean => outcomeOf(findings) === 'applied';
  const run = { database, shop, options, sheet, startedAt: Date.now(), accepts };
  const findings = await (options.kind === 'stores' ? importStores(run) : importCatalog(run));
  const outcome = outcomeOf(findings);
  return {
    kind: asked.kind,
    outcome,
    rows: sheet.rowsRead,
    problem_count: findings.problemCount,
    problems: findings.problems,
    changes: findings.changes,
    concerns: outcome === 'failed' ? [sheet.table.truncation ?? []].flat() : concernsOf(findings),
    notes: findings.notes,
  };
}

function layoutNotes({ kind, cells, columns, saved, stated, conventions, summaries, headings }: Sheet): string[] {
  const mapped = columns.filter(({ field, source }) => field && source !== 'standard');
  const unknown = columns.filter(({ header, source }) => header && !source).map(({ header }) => header);
  const taken = columns.map(({ field }) => field);
  const suggested = suggestFields(kind, unknown, taken);
  const ignored = columns
    .filter(({ header, field }) => header && !field)
    .map(({ header }) => (suggested.has(header) ? `${header} (perhaps ${suggested.get(header)})` : header));
  const pairs = mapped.map(({ header, field }) => `${header}=${field}`).join(', ');
  const per = cells.headerUnit('price') ?? cells.headerUnit('price_cents');
  return [
    mapped.length > 0 && `${saved ? 'Saved mapping' : 'Mapping'}: ${pairs}.`,
    ignored.length > 0 && `Ignored columns: ${some(ignored, 40)}.`,
    per && `Prices are per ${per}, as their header says, so the goods are sold by weight.`,
    summaries.count > 0 &&
      `Left out, as totals or footers: ${counted(summaries.count, 'row')}, from line ${summaries.firstLine}.`,
    headings.size > 0 && `Left out, as headings of sections: ${some([...headings])}.`,
    kind === 'products' &&
      conventions.add_check_digits &&
      stated.add_check_digits === undefined &&
      'Most barcodes lack a check digit, so one is added to each.',
  ].filter((note) => typeof note === 'string');
}

/** Says whether the grocer said anything of the layout that was worth saving. */
async function rememberMapping(database: Database, sheet: Sheet, options: ImportOptions): Promise<boolean> {
  const { kind, decimal_mark, date_order, add_check_digits } = options;
  const isMapped = sheet.columns.some(({ source }) => source === 'given' || source === 'suggested');
  if (!isMapped && (decimal_mark ?? date_order ?? add_check_digits) === undefined) return false;
  const header = sheet.columns.map((column) => column.header);
  const chosen = sheet.columns.filter(({ source }) => source && source !== 'standard');
  const columns = Object.fromEntries(chosen.map((column) => [column.header, column.field]));
  await database.write((tx) => saveMapping(tx, kind, { ...sheet.stated, columns, layout: layoutOf(kind, header) }));
  return true;
}
