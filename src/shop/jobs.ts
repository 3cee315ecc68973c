import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../log.ts';
import { StorageUnavailable } from '../storage/database.ts';
import type { Job, Runtime } from './runtime.ts';

const PAUSE_AFTER_FAULT_MS = 1000;

/** Logs the database's going and coming back, once each for all jobs. */
class Outage {
  readonly #log: Log;
  readonly #waiting = new Set<Job>();

  constructor(log: Log) {
    this.#log = log;
  }

  failed(job: Job, { message: reason }: StorageUnavailable): void {
    if (this.#waiting.size === 0) this.#log.error({ reason }, 'Background jobs are waiting for the database.');
    this.#waiting.add(job);
  }

  passed(job: Job): void {
    // A warning, so that a log that shows the outage also shows its end.
    if (this.#waiting.delete(job) && this.#waiting.size === 0) this.#log.warn('Background jobs are running again.');
  }
}

/** Starts the jobs, and returns a function that stops them and waits for those that are running. */
export function startJobs(runtime: Runtime, jobs: Job[]): () => Promise<void> {
  const stopping = new AbortController();
  const outage = new Outage(runtime.log);
  const loops = jobs.map((job) => repeat(runtime, job, outage, AbortSignal.any([stopping.signal])));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function repeat(runtime: Runtime, job: Job, outage: Outage, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let pause = job.everyMs;
    try {
      await job.run(runtime, signal);
      outage.passed(job);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof StorageUnavailable) {
        outage.failed(job, error);
        // Even an hourly job tries again soon, since the outage lasts until each has run.
        pause = PAUSE_AFTER_FAULT_MS;
      } else {
        outage.passed(job);
        runtime.log.error({ job: job.name, err: error }, 'A background job failed and will run again.');
        pause = Math.max(pause, PAUSE_AFTER_FAULT_MS);
      }
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}
