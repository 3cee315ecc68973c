import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Runtime } from '../shop/runtime.ts';
import { STAFF_SESSION_MS } from '../staff/sessions.ts';

const LIFETIMES_MS = { session: STAFF_SESSION_MS, notice: 30_000 };

type Cookie = keyof typeof LIFETIMES_MS;

/** Browsers let no other host of the grocer's domain set a cookie with this prefix. */
function nameOf(url: string, cookie: Cookie): string {
  return `${url.startsWith('https:') ? '__Host-' : ''}staff_${cookie}`;
}

export function readStaffCookie({ url }: Runtime, request: FastifyRequest, cookie: Cookie): string | undefined {
  return parse(request.headers.cookie ?? '')[nameOf(url, cookie)] || undefined;
}

/** With no value, removes the cookie. */
export function setStaffCookie({ url }: Runtime, reply: FastifyReply, cookie: Cookie, value = ''): void {
  const maxAge = value ? LIFETIMES_MS[cookie] / 1000 : 0;
  const options = { path: '/', httpOnly: true, sameSite: 'lax', secure: url.startsWith('https:'), maxAge } as const;
  reply.header('set-cookie', serialize(nameOf(url, cookie), value, options));
}
