import { findShopper } from '../identity/shoppers.ts';
import { courier } from '../outbox/courier.ts';
import { sendMail } from '../outbox/mail.ts';
import { enqueue } from '../outbox/outbox.ts';
import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    mailed_links: { hash: string; shopper_id: string; purpose: Purpose; email: string; expires_at: number };
  }
}

const CHANNEL = 'account mail';

const PURPOSES = {
  verify: {
    lifetimeMs: DAY_MS,
    subject: 'Confirm your e-mail address',
    request: 'Open this link within a day to confirm that this is your address',
    otherwise: 'If you did not sign up, you can ignore this message.',
  },
  reset: {
    lifetimeMs: HOUR_MS,
    subject: 'Choose your password',
    request: 'Open this link within an hour to choose the password for your account',
    otherwise: 'If you did not ask for this, you can ignore this message. Nothing has changed.',
  },
};

type Purpose = keyof typeof PURPOSES;

interface LinkRequest {
  shopperId: string;
  purpose: Purpose;
}

export function queueLink(tx: Sql, shopperId: string, purpose: Purpose): Promise<void> {
  return enqueue<LinkRequest>(tx, CHANNEL, { payload: { shopperId, purpose } });
}

/** The link is made as it is sent, so that the outbox, which staff can read, never holds it. */
export const LINK_MAIL_JOB = courier<LinkRequest>(CHANNEL, async (runtime, { payload: { shopperId, purpose } }) => {
  const { lifetimeMs, subject, request, otherwise } = PURPOSES[purpose];
  const token = randomSecret(32);
  const to = await runtime.database.write(async (tx) => {
    const email = (await findShopper(tx, shopperId))?.email;
    if (!email) return undefined;
    await tx
      .insertInto('mailed_links')
      .values({ hash: digest(token), shopper_id: shopperId, purpose, email, expires_at: Date.now() + lifetimeMs })
      .execute();
    return email;
  });
  const link = `${runtime.url}/account/${purpose}/${token}`;
  const text = `${request} at ${runtime.live.current.settings.name}:\n\n${link}\n\n${otherwise}`;
  if (to) await sendMail(runtime, { to, subject, text });
});

/** The shopper whose link this is, while it lasts and the account still has the address that it went to. */
export function findLink(
  sql: Sql,
  purpose: Purpose,
  token: string,
): Promise<{ shopperId: string; email: string } | undefined> {
  return sql
    .selectFrom('mailed_links')
    .innerJoin('shoppers', (join) =>
      join.onRef('shoppers.id', '=', 'shopper_id').onRef('shoppers.email', '=', 'mailed_links.email'),
    )
    .select(['shopper_id as shopperId', 'mailed_links.email'])
    .where('hash', '=', digest(token))
    .where('purpose', '=', purpose)
    .where('expires_at', '>', Date.now())
    .executeTakeFirst();
}

/** Says whether there were any, so that of two requests with one link only one goes on. */
export async function dropLinks(tx: Sql, shopperId: string, purpose: Purpose): Promise<boolean> {
  const links = tx.deleteFrom('mailed_links').where('shopper_id', '=', shopperId).where('purpose', '=', purpose);
  return (await links.executeTakeFirst()).numDeletedRows > 0;
}
