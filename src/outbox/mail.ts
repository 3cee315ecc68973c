import { UserError } from '../errors.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { courier } from './courier.ts';
import { enqueue } from './outbox.ts';

const CHANNEL = 'mail';
const TIMEOUT_MS = 6000;

export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export function checkSmtpUrl(text: string): void {
  const url = URL.parse(text);
  if (url && /^smtps?:$/.test(url.protocol) && url.hostname && url.pathname.length <= 1 && !url.hash) return;
  throw new UserError(
    'The SMTP URL must have the form smtps://user:password@host:465 or smtp://host:587, with signs such as / and # ' +
      'in the password percent-encoded.',
  );
}

/** Until SMTP is set, a sandbox prints its mail, and a real shop has none. */
export function canSendMail({ deployment, live }: Runtime): boolean {
  return Boolean(deployment.smtpUrl) || live.current.sandbox;
}

/** Sends at once, for a courier to call. Everything else goes through the outbox. */
export async function sendMail({ deployment, live, url }: Runtime, { to, subject, text }: Mail): Promise<void> {
  const shop = live.current;
  if (!deployment.smtpUrl) {
    if (!shop.sandbox) throw new Error('No SMTP server is set.');
    console.log(`\nMail to ${to}: ${subject}\n\n${text}\n`);
    return;
  }
  const { createTransport } = await import('nodemailer');
  const limits = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS };
  await createTransport({ url: deployment.smtpUrl, ...limits }).sendMail({
    from: { name: shop.settings.name, address: deployment.mailFrom ?? `no-reply@${new URL(url).hostname}` },
    to: { name: '', address: to },
    subject,
    text,
  });
}

export function queueMail(tx: Sql, mail: Mail): Promise<void> {
  return enqueue(tx, CHANNEL, { payload: mail });
}

export const MAIL_JOB = courier<Mail>(CHANNEL, (runtime, { payload }) => sendMail(runtime, payload));
