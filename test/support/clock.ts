import { onTestFinished, vi } from 'vitest';

/** Moves the clock of this process, and so of a shop that it serves, until the test ends. Timers run as usual. */
export function travelTo(instant: string | number) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(instant), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}
