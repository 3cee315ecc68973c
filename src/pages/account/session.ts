import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { SignedIn, Visitor } from '../../accounts/built-in.ts';
import { endSession, findSessionShopper, SESSION_LIFETIME_MS } from '../../accounts/sessions.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { ProtocolError } from '../../protocol/errors.ts';
import { networkOf } from '../../protocol/rate-limits.ts';
import type { Runtime } from '../../shop/runtime.ts';
import { DAY_MS, HOUR_MS } from '../../time.ts';

export const ACCOUNT_PATH = '/account';

const COOKIE_LIFETIMES_MS = {
  session: SESSION_LIFETIME_MS,
  browser: 365 * DAY_MS,
  login: HOUR_MS,
  return_to: HOUR_MS,
  cart: DAY_MS,
};

type Cookie = keyof typeof COOKIE_LIFETIMES_MS;

/** Browsers let no other host of the grocer's domain set a cookie with this prefix. */
function nameOf(url: string, cookie: Cookie): string {
  return `${url.startsWith('https:') ? '__Host-' : ''}shopper_${cookie}`;
}

export function readCookie({ url }: Runtime, request: FastifyRequest, cookie: Cookie): string | undefined {
  return parse(request.headers.cookie ?? '')[nameOf(url, cookie)];
}

/** With no value, removes the cookie. */
export function setCookie({ url }: Runtime, reply: FastifyReply, cookie: Cookie, value = ''): void {
  const maxAge = value ? COOKIE_LIFETIMES_MS[cookie] / 1000 : 0;
  const options = { path: '/', httpOnly: true, sameSite: 'lax', secure: url.startsWith('https:'), maxAge } as const;
  reply.header('set-cookie', serialize(nameOf(url, cookie), value, options));
}

export async function signedInShopper(runtime: Runtime, request: FastifyRequest): Promise<Shopper | undefined> {
  const secret = readCookie(runtime, request, 'session');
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
  const secret = readCookie(runtime, reply.request, 'session');
  if (secret) await runtime.database.write((tx) => endSession(tx, secret));
  setCookie(runtime, reply, 'session', next?.session);
  if (next?.browserMark) setCookie(runtime, reply, 'browser', next.browserMark);
}

export function visitorOf(runtime: Runtime, request: FastifyRequest): Visitor {
  return { address: networkOf(request.ip), browserMark: readCookie(runtime, request, 'browser') };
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

/**
 * Refuses a form that another site made the browser post. Browsers always say where a POST comes from, and a page
 * cannot alter that. What sends neither header is no browser, and so carries nobody else's cookies.
 */
export function refuseForgedForm({ url }: Runtime, { method, headers }: FastifyRequest): void {
  const { 'sec-fetch-site': site, origin = url } = headers;
  if (method === 'GET' || method === 'HEAD' || (site === undefined ? origin === url : site === 'same-origin')) return;
  throw new ProtocolError('host_not_allowed', 'This form was sent from another site, so nothing was done.');
}
