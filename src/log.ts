import { write, writeSync } from 'node:fs';
import pino, { type Logger } from 'pino';

export type Log = Logger;

const STDERR = 2;
const FLUSH_AFTER_MS = 50;
const MAX_UNWRITTEN = 8 << 20;

/**
 * Writes lines in batches, in the background, and drops those that a full disk or a stalled reader will not take.
 * Pino's own destination ends the process on a full disk, or retries for ever as it exits.
 */
class Destination {
  #lines = '';
  #isBusy = false;

  constructor() {
    process.on('exit', () => {
      try {
        if (this.#lines) writeSync(STDERR, this.#lines);
      } catch {
        // There is nowhere left to report it.
      }
    });
  }

  write(line: string): void {
    if (this.#lines.length < MAX_UNWRITTEN) this.#lines += line;
    if (!this.#isBusy) this.#flushSoon(Buffer.alloc(0));
  }

  #flushSoon(rest: Buffer): void {
    this.#isBusy = rest.length > 0 || this.#lines !== '';
    if (this.#isBusy) setTimeout(() => this.#flush(rest.length > 0 ? rest : this.#take()), FLUSH_AFTER_MS).unref();
  }

  #take(): Buffer {
    const batch = Buffer.from(this.#lines);
    this.#lines = '';
    return batch;
  }

  #flush(batch: Buffer): void {
    write(STDERR, batch, (error, written) => {
      if (!error && written < batch.length) this.#flush(batch.subarray(written));
      else this.#flushSoon(error?.code === 'EAGAIN' ? batch : Buffer.alloc(0));
    });
  }
}

let destination: Destination | undefined;

/** JSON lines on standard error. */
export function createLog(level: string): Log {
  destination ??= new Destination();
  // Database errors carry the values of a row in `detail`, so only these three fields are kept.
  const err = ({ name, message, stack }: Error): object => ({ name, message, stack });
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino({ level, base: undefined, serializers: { err }, formatters }, destination);
}
