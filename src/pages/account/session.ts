import type { FastifyReply, FastifyRequest } from 'fastify';
import type { SignedIn, Visitor } from '../../accounts/built-in.ts';
import { endSession, findSessionShopper, SESSION_LIFETIME_MS } from '../../accounts/sessions.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { networkOf } from '../../protocol/rate-limits.ts';
import type { Runtime } from '../../shop/runtime.ts';
import { DAY_MS, HOUR_MS } from '../../time.ts';
import { CookieJar } from '../cookie-jar.ts';

export const ACCOUNT_PATH = '/account';

export const shopperCookies = new CookieJar('shopper', {
  session: SESSION_LIFETIME_MS,
  browser: 365 * DAY_MS,
  login: HOUR_MS,
  return_to: HOUR_MS,
  cart: DAY_MS,
});

export async function signedInShopper(runtime: Runtime, request: FastifyRequest): Promise<Shopper | undefined> {
  const secret = shopperCookies.read(runtime, request, 'session');
  return secret ? findSessionShopper(runtime.database.read, secret) : undefined;
}

type Handler<Before extends unknown[] = []> = (
  ...given: [...Before, request: FastifyRequest, reply: FastifyReply]
) => Promise<FastifyReply>;

/** A handler for signed-in shoppers. Anyone else is asked to sign in, and then brought back. */
export function forShopper(runtime: Runtime, handle: Handler<[shopper: Shopper]>): Handler {
  return async (request, reply) => {
    const shopper = await signedInShopper(runtime, request);
    if (shopper) return handle(shopper, request, reply);
    return reply.redirect(pathReturningTo('sign-in', request.method === 'POST' ? ACCOUNT_PATH : request.url), 303);
  };
}

/** Ends the browser's session, and gives it the next one if there is one. */
export async function replaceSession(runtime: Runtime, reply: FastifyReply, next?: SignedIn): Promise<void> {
  const secret = shopperCookies.read(runtime, reply.request, 'session');
  if (secret) await runtime.database.write((tx) => endSession(tx, secret));
  shopperCookies.set(runtime, reply, 'session', next?.session);
  if (next?.browserMark) shopperCookies.set(runtime, reply, 'browser', next.browserMark);
}

export function visitorOf(runtime: Runtime, request: FastifyRequest): Visitor {
  return { address: networkOf(request.ip), browserMark: shopperCookies.read(runtime, request, 'browser') };
}

/** Where to go after signing in. Only a page of this shop will do. */
export function localPath(given: unknown): string {
  const isLocal = typeof given === 'string' && /^\/(?![/\\])[!-~]{0,1000}$/.test(given);
  return isLocal ? given : ACCOUNT_PATH;
}

export function returnPathOf({ query }: FastifyRequest): string {
  return localPath((query as { return_to?: unknown }).return_to);
}

export function pathReturningTo(page: 'sign-in' | 'sign-up' | 'sign-out' | 'reset', returnTo: string): string {
  return `${ACCOUNT_PATH}/${page}${returnTo === ACCOUNT_PATH ? '' : `?return_to=${encodeURIComponent(returnTo)}`}`;
}
