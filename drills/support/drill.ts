import { setTimeout as sleep } from 'node:timers/promises';

export interface DrillOptions {
  /** The long form. The short one is what CI runs. */
  full: boolean;
  /** Of the random choices, so that a failure can be sought again. */
  seed: number;
}

export function report(finding: string): void {
  console.log(`  ${finding}`);
}

/** Runs `work` in this many loops at once, until it has run `times` in all. */
export async function repeat(times: number, atOnce: number, work: () => Promise<unknown>): Promise<void> {
  let left = times;
  await keepUp(atOnce, () => left-- > 0, work);
}

export async function keepUp(atOnce: number, shouldGoOn: () => boolean, work: () => Promise<unknown>): Promise<void> {
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      while (shouldGoOn()) await work();
    }),
  );
}

/** Waits until `check` no longer throws. The wait covers the leases of work that a killed node had taken. */
export async function eventually(check: () => unknown): Promise<void> {
  const deadline = performance.now() + 180_000;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(250);
    }
  }
}
