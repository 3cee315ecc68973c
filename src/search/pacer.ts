import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 4;
const STEPS_PER_CHECK = 32;

/** Runs long work in short slices, so that requests are served in between. */
export class Pacer {
  #sliceEnd = performance.now() + SLICE_MS;

  async pause(): Promise<void> {
    await nextTurn();
    this.#sliceEnd = performance.now() + SLICE_MS;
  }

  async each(count: number, step: (index: number) => void): Promise<void> {
    for (let index = 0; index < count; index++) {
      step(index);
      if (index % STEPS_PER_CHECK === 0 && performance.now() > this.#sliceEnd) await this.pause();
    }
  }
}
