import { setImmediate } from 'node:timers/promises';

let end: Promise<void> | undefined;

/** All who wait for it go on together, a step each in turn. */
export function endOfTurn(): Promise<void> {
  end ??= setImmediate().then(() => {
    end = undefined;
  });
  return end;
}
