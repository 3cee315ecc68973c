import type { Deployment } from '../deployment.ts';
import type { Log } from '../log.ts';
import type { Outbound } from '../outbound.ts';
import type { Database } from '../storage/database.ts';
import type { LiveShop } from './live-shop.ts';

/** The parts of a running node that every way in and every background job may use. */
export interface Runtime {
  readonly database: Database;
  readonly live: LiveShop;
  /** The public URL, with no trailing slash. */
  readonly url: string;
  readonly outbound: Outbound;
  readonly log: Log;
  readonly deployment: Deployment;
}

/** Work that every node repeats in the background. A job that only one node may do claims it in the database. */
export interface Job {
  name: string;
  /** The pause between the end of one run and the start of the next. */
  everyMs: number;
  /** `signal` aborts when the node shuts down. */
  run(runtime: Runtime, signal: AbortSignal): Promise<void>;
}
