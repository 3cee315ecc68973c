import { NoSuchThing, UserError } from '../errors.ts';
import { newId } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';
import { DAY_MS, MINUTE_MS } from '../time.ts';
import { type ImportRequest, importFile } from './import-file.ts';
import type { ImportKind, ImportReport } from './report.ts';
import type { Progress } from './run.ts';

declare module '../storage/database.ts' {
  interface Tables {
    imports: { id: string; dry_run: number; document: string; updated_at: number; expires_at: number };
  }
}

const KEPT_DAYS = 30;
const HEARTBEAT_MS = 1000;
const SILENT_MS = MINUTE_MS;

export interface Origin {
  /** The file's name, or the feed's. */
  source: string;
  actor: string;
  /** Where the file is still kept, so that it can be confirmed. */
  upload_id?: string;
}

export interface ImportRecord extends Origin {
  id: string;
  kind: ImportKind;
  delta: boolean;
  store?: string;
  encoding?: string;
  status: ImportReport['outcome'] | 'running' | 'interrupted';
  started_at: string;
  finished_at?: string;
  progress: Progress;
  report?: ImportReport;
  /** Why the file as a whole could not be read. */
  error?: string;
}

/** An import that every node can follow while it runs, and look up afterwards. */
export class RecordedImport {
  readonly record: ImportRecord;
  readonly #database: Database;
  readonly #request: ImportRequest;

  constructor(database: Database, request: ImportRequest, origin: Origin) {
    [this.#database, this.#request] = [database, request];
    this.record = {
      id: newId('import'),
      kind: request.kind,
      delta: request.delta ?? false,
      store: request.store,
      encoding: request.encoding,
      ...origin,
      status: 'running',
      started_at: new Date().toISOString(),
      progress: { rows: 0, parts_done: 0, parts: 0 },
    };
  }

  async run(): Promise<ImportReport> {
    const { record } = this;
    const onProgress = (progress: Progress): void => {
      record.progress = progress;
      this.#request.onProgress?.(progress);
    };
    await this.save();
    // A database that is down fails the import itself, which says so.
    let beat: Promise<unknown> = Promise.resolve();
    const heartbeat = setInterval(() => {
      beat = beat.then(() => this.save()).catch(() => {});
    }, HEARTBEAT_MS);
    try {
      record.report = await importFile(this.#database, { ...this.#request, onProgress });
      record.status = record.report.outcome;
      return record.report;
    } catch (error) {
      record.status = error instanceof UserError ? 'failed' : 'interrupted';
      record.error = (error as Error).message;
      throw error;
    } finally {
      clearInterval(heartbeat);
      record.finished_at = new Date().toISOString();
      await beat.then(() => this.save()).catch(() => {});
    }
  }

  async save(): Promise<void> {
    const isDryRun = this.#request.dryRun ?? false;
    const row = {
      id: this.record.id,
      dry_run: Number(isDryRun),
      document: JSON.stringify(this.record),
      updated_at: Date.now(),
      expires_at: Date.now() + (isDryRun ? 1 : KEPT_DAYS) * DAY_MS,
    };
    await this.#database.write((tx) =>
      tx
        .insertInto('imports')
        .values(row)
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .execute(),
    );
  }
}

function recordOf({ document, updated_at }: { document: string; updated_at: number }): ImportRecord {
  const record = JSON.parse(document) as ImportRecord;
  return record.status === 'running' && updated_at < Date.now() - SILENT_MS
    ? { ...record, status: 'interrupted' }
    : record;
}

export async function readImport(sql: Sql, id: string): Promise<ImportRecord> {
  const row = await sql.selectFrom('imports').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw new NoSuchThing(`There is no such import. Imports are kept for ${KEPT_DAYS} days.`);
  return recordOf(row);
}

/** The latest first, without dry runs. */
export async function listImports(sql: Sql, limit: number, before?: string): Promise<ImportRecord[]> {
  const all = sql.selectFrom('imports').selectAll().where('dry_run', '=', 0).orderBy('id', 'desc').limit(limit);
  return (await (before ? all.where('id', '<', before) : all).execute()).map(recordOf);
}
