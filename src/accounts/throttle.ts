import { UserError } from '../errors.ts';
import { digest } from '../secrets.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { MINUTE_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    throttles: { key: string; attempts: number; expires_at: number };
  }
}

const WINDOW_MS = 15 * MINUTE_MS;

/** Attempts in one window. They are counted in the database, so they hold across nodes. */
const LIMITS = {
  passwordFromOnePlace: 10,
  passwordFromAnywhere: 50,
  mailToOneAddress: 3,
  signIns: 100,
  signUps: 30,
  resets: 30,
  authorizations: 300,
  registrations: 60,
  unverifiedTokens: 100,
};

/** These protect a shopper and not the server, so they stay on when rate limits are off. */
const ALWAYS_ON: Kind[] = ['passwordFromOnePlace', 'passwordFromAnywhere', 'mailToOneAddress'];

type Kind = keyof typeof LIMITS;

/** What is tried, and by whom or on whom. */
export type Attempt = [kind: Kind, ...who: string[]];

export class Throttled extends UserError {
  /** In seconds. */
  readonly retryAfter: number;

  constructor(until: number) {
    const retryAfter = Math.max(1, Math.ceil((until - Date.now()) / 1000));
    const minutes = Math.ceil(retryAfter / 60);
    super(`There have been too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`);
    this.retryAfter = retryAfter;
  }
}

function keyOf(attempt: Attempt): string {
  return digest(JSON.stringify(attempt));
}

/** Counts the attempts, or throws `Throttled` and counts none. It comes before the work, which may run in parallel. */
export async function throttle({ database, deployment }: Runtime, ...attempts: Attempt[]): Promise<void> {
  const counted = attempts.filter(([kind]) => deployment.rateLimit !== false || ALWAYS_ON.includes(kind));
  if (counted.length === 0) return;
  await database.write(async (tx) => {
    for (const attempt of counted) {
      const [key, now] = [keyOf(attempt), Date.now()];
      await tx.deleteFrom('throttles').where('key', '=', key).where('expires_at', '<=', now).execute();
      const row = await tx
        .insertInto('throttles')
        .values({ key, attempts: 1, expires_at: now + WINDOW_MS })
        .onConflict((conflict) =>
          conflict.column('key').doUpdateSet((eb) => ({ attempts: eb('throttles.attempts', '+', 1) })),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      if (row.attempts > LIMITS[attempt[0]]) throw new Throttled(row.expires_at);
    }
  });
}

/** Takes back attempts that turned out to be honest. */
export async function forgive(tx: Sql, attempts: Attempt[]): Promise<void> {
  await tx
    .updateTable('throttles')
    .set((eb) => ({ attempts: eb('attempts', '-', 1) }))
    .where('key', 'in', attempts.map(keyOf))
    .execute();
}
