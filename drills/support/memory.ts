import { residentMegabytes } from '../../bench/support/bench-shop.ts';
import type { ServerProcess } from '../../test/support/processes.ts';

/** Gives a function that stops watching, and gives the most resident memory that was seen, in megabytes. */
export function watchMemory(server: ServerProcess | undefined): () => number {
  let peak = 0;
  const look = (): void => {
    if (!server?.child.killed) peak = Math.max(peak, residentMegabytes(server?.child.pid));
  };
  const timer = setInterval(look, 500).unref();
  return () => {
    clearInterval(timer);
    look();
    return peak;
  };
}
