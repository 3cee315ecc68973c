import { createHash } from 'node:crypto';
import { UserError } from '../errors.ts';
import type { Feed } from '../settings/feeds.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Database, Sql } from '../storage/database.ts';
import { isoTime, MINUTE_MS } from '../time.ts';
import { download } from './download.ts';
import { chunksOf, OpenFiles } from './formats/files.ts';
import { RecordedImport } from './history.ts';
import { IMPORT_KINDS } from './report.ts';
import { saveUpload } from './uploads.ts';

declare module '../storage/database.ts' {
  interface Tables {
    feed_runs: FeedRun;
  }
}

const DEFAULT_MINUTES = 60;
const RETRY_MINUTES = 5;
const LEASE_MS = MINUTE_MS;

interface FeedRun {
  name: string;
  /** Of the last run that ended; 0 makes the feed due. */
  started_at: number;
  /** While a node is at work on the feed. If that node dies, another takes over when this passes. */
  leased_until: number;
  /** Of the feed's settings and the last file that was read through. */
  digest: string | null;
  import_id: string | null;
  error: string | null;
}

function dueAt(feed: Feed, run: FeedRun | undefined): number {
  const minutes = feed.every_minutes ?? DEFAULT_MINUTES;
  return run?.started_at ? run.started_at + (run.error ? Math.min(minutes, RETRY_MINUTES) : minutes) * MINUTE_MS : 0;
}

async function readRuns(sql: Sql): Promise<Map<string, FeedRun>> {
  return new Map((await sql.selectFrom('feed_runs').selectAll().execute()).map((run) => [run.name, run]));
}

async function updateRun(database: Database, name: string, change: Partial<FeedRun>): Promise<void> {
  await database.write((tx) => tx.updateTable('feed_runs').set(change).where('name', '=', name).execute());
}

/** Makes the feed due, and has its file imported even if that has not changed. */
export function requestRun(database: Database, name: string): Promise<void> {
  return updateRun(database, name, { started_at: 0, digest: null });
}

export interface FeedStatus {
  name: string;
  kind: Feed['kind'];
  running: boolean;
  last_run_at?: string;
  next_run_at: string;
  /** The last import. A file that has not changed is not imported again. */
  import_id?: string;
  error?: string;
}

export async function listFeeds(sql: Sql, feeds: Record<string, Feed>): Promise<FeedStatus[]> {
  const runs = await readRuns(sql);
  return Object.entries(feeds).map(([name, feed]) => {
    const run = runs.get(name);
    return {
      name,
      kind: feed.kind,
      running: (run?.leased_until ?? 0) > Date.now(),
      last_run_at: run?.started_at ? isoTime(run.started_at) : undefined,
      next_run_at: isoTime(Math.max(dueAt(feed, run), Date.now())),
      import_id: run?.import_id ?? undefined,
      error: run?.error ?? undefined,
    };
  });
}

/** Runs the feeds that are due, stores before products before inventory, each on one node only. */
export async function runDueFeeds(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const { database, live } = runtime;
  const feeds = Object.entries(live.current.settings.feeds);
  feeds.sort(([, a], [, b]) => IMPORT_KINDS.indexOf(a.kind) - IMPORT_KINDS.indexOf(b.kind));
  for (const [name, feed] of feeds) {
    const run = (await readRuns(database.read)).get(name);
    const startedAt = Date.now();
    if (signal.aborted || (run?.leased_until ?? 0) > startedAt) return;
    if (dueAt(feed, run) > startedAt) continue;
    // The feeds after one that another node has may depend on it, so they are left to that node.
    if (!(await claim(database, name, run))) return;
    let renewal: Promise<unknown> = Promise.resolve();
    const renewing = setInterval(() => {
      renewal = updateRun(database, name, { leased_until: Date.now() + LEASE_MS }).catch(() => {});
    }, LEASE_MS / 4);
    const result = await runFeed(runtime, name, feed, run?.digest, signal).catch((error: Error) => {
      if (signal.aborted) return undefined;
      runtime.log.error(
        { feed: name, ...(error instanceof UserError ? { cause: error.message } : { err: error }) },
        'A feed failed.',
      );
      return { error: error.message };
    });
    clearInterval(renewing);
    await renewal;
    await updateRun(database, name, {
      leased_until: 0,
      ...(result && { started_at: startedAt, error: null, ...result }),
    });
  }
}

async function claim(database: Database, name: string, seen: FeedRun | undefined): Promise<boolean> {
  const leased_until = Date.now() + LEASE_MS;
  const claimed = await database.write((tx) =>
    tx
      .insertInto('feed_runs')
      .values({ name, started_at: 0, leased_until })
      .onConflict((conflict) =>
        conflict
          .column('name')
          .doUpdateSet({ leased_until })
          .where('feed_runs.started_at', '=', seen?.started_at ?? -1)
          .where('feed_runs.leased_until', '=', seen?.leased_until ?? -1),
      )
      .returning('name')
      .executeTakeFirst(),
  );
  return claimed !== undefined;
}

function runFeed(
  { database, outbound, log }: Runtime,
  name: string,
  feed: Feed,
  lastDigest: string | null | undefined,
  signal: AbortSignal,
): Promise<Partial<FeedRun>> {
  return OpenFiles.use(async (files) => {
    const { url, authorization_from: variable, kind, delta, store, encoding } = feed;
    const authorization = variable && process.env[variable];
    if (variable && !authorization) throw new UserError(`The variable ${variable} is not set on this server.`);
    const file = await files.copy(download(outbound, { url, authorization }, signal));
    const hash = createHash('sha256').update(JSON.stringify([kind, delta, store, encoding]));
    for await (const chunk of chunksOf(file)) hash.update(chunk);
    const digest = hash.digest('base64url');
    // Yesterday's counts, imported again, would pass for today's and undo what was pushed since.
    if (digest === lastDigest) return {};

    const request = { kind, delta, store, encoding, file, onProgress: () => signal.throwIfAborted() };
    const recorded = new RecordedImport(database, request, { source: name, actor: 'feed' });
    const { outcome, problem_count, concerns } = await recorded.run();
    const { record } = recorded;
    if (outcome === 'needs_confirmation') {
      record.upload_id = (await saveUpload(database, name, chunksOf(file))).id;
      await recorded.save();
    }
    const isClean = outcome === 'applied' && problem_count === 0;
    log[isClean ? 'info' : 'warn']({ feed: name, outcome, problem_count, concerns }, 'A feed was read.');
    if (outcome === 'failed') return { import_id: record.id, error: 'No row could be loaded.' };
    return { import_id: record.id, digest };
  });
}
