import { hash } from 'node:crypto';
import { courier } from '../outbox/courier.ts';
import type { Envelope } from '../outbox/outbox.ts';
import type { Job, Runtime } from '../shop/runtime.ts';
import { signRequest } from '../signatures/sign.ts';
import { PROFILE_PATH } from '../ucp.ts';
import { dropOvertaken } from './undelivered.ts';
import { WEBHOOK_CHANNEL, type Webhook } from './webhooks.ts';

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 1024 * 1024;

async function deliver(runtime: Runtime, { id, createdAt, payload }: Envelope<Webhook>): Promise<void> {
  const { database, outbound } = runtime;
  const { receiver, url, body } = payload;
  const described = {
    'content-type': 'application/json',
    'ucp-agent': `profile="${runtime.url}${PROFILE_PATH}"`,
    'webhook-id': uuidOf(id),
    'webhook-timestamp': String(Math.floor(createdAt / 1000)),
  };
  const target = receiver === 'platform' ? outbound.check(url) : new URL(url);
  const request = { method: 'POST', headers: await signRequest(database.read, 'POST', target, described, body), body };
  const { status } =
    receiver === 'platform'
      ? await outbound.send(url, { ...request, timeoutMs: TIMEOUT_MS, maxBytes: MAX_REPLY_BYTES })
      : await sendUnguarded(target, request);
  if (status >= 300) throw new Error(`it answered with status ${status}`);
  await dropOvertaken(database, id);
}

async function sendUnguarded(url: URL, request: RequestInit): Promise<Response> {
  const options = { ...request, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const response = await fetch(url, options).catch((error: Error) => {
    throw error.cause ?? error;
  });
  await response.body?.cancel();
  return response;
}

/** UCP wants a UUID. This one, of version 8, follows from the message's id and so is the same on every attempt. */
function uuidOf(id: string): string {
  return hash('sha256', id).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

export const WEBHOOK_JOBS: Job[] = [courier(WEBHOOK_CHANNEL, deliver)];
