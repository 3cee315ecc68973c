import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Runtime } from '../shop/runtime.ts';
import { claimDue, type Envelope, markFailed, markSent } from './outbox.ts';

/**
 * The job that sends one channel of the outbox. `deliver` throws to have the message tried again, and must give up
 * within 20 seconds. A message may be delivered twice, never not at all.
 */
export function courier<Payload>(
  channel: string,
  deliver: (runtime: Runtime, envelope: Envelope<Payload>) => Promise<void>,
): Job {
  async function attempt(runtime: Runtime, envelope: Envelope<Payload>): Promise<void> {
    const { database, log } = runtime;
    try {
      await deliver(runtime, envelope);
    } catch (error) {
      // The reason may name an address, so it is kept with the message and only its code is logged.
      const { code, message } = error as NodeJS.ErrnoException;
      log.warn({ channel, id: envelope.id, attempts: envelope.attempts, code }, 'A message could not be sent.');
      return database.write((tx) => markFailed(tx, envelope, message));
    }
    await database.write((tx) => markSent(tx, envelope.id));
  }

  return {
    name: `send ${channel}`,
    everyMs: 200,
    // It goes on taking messages while others are under way, so that one that hangs holds up no other.
    async run(runtime, signal) {
      const underWay = new Map<Envelope<Payload>, Promise<unknown>>();
      try {
        do {
          for (const envelope of await claimDue(runtime.database, channel, [...underWay.keys()])) {
            const sending = attempt(runtime, envelope)
              .catch((err) => runtime.log.error({ channel, err }, 'The outcome of a message could not be stored.'))
              .finally(() => underWay.delete(envelope));
            underWay.set(envelope, sending);
          }
          if (underWay.size === 0) return;
          await Promise.race([...underWay.values(), sleep(this.everyMs)]);
        } while (!signal.aborted);
      } finally {
        await Promise.all(underWay.values());
      }
    },
  };
}
