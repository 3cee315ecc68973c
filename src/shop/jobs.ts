import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Runtime } from './runtime.ts';

const PAUSE_AFTER_FAULT_MS = 1000;

/** Starts the jobs, and returns a function that stops them and waits for those that are running. */
export function startJobs(runtime: Runtime, jobs: Job[]): () => Promise<void> {
  const stopping = new AbortController();
  const loops = jobs.map((job) => repeat(runtime, job, AbortSignal.any([stopping.signal])));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function repeat(runtime: Runtime, job: Job, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    let pause = job.everyMs;
    try {
      await job.run(runtime, signal);
    } catch (error) {
      if (!signal.aborted)
        runtime.log.error({ job: job.name, err: error }, 'A background job failed and will run again.');
      pause = Math.max(pause, PAUSE_AFTER_FAULT_MS);
    }
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}
