import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Runtime } from '../shop/runtime.ts';

/** The cookies of one kind of visitor, each with its own lifetime. */
export class CookieJar<Name extends string> {
  readonly #owner: string;
  readonly #lifetimesMs: Record<Name, number>;

  constructor(owner: string, lifetimesMs: Record<Name, number>) {
    this.#owner = owner;
    this.#lifetimesMs = lifetimesMs;
  }

  read({ url }: Runtime, request: FastifyRequest, name: Name): string | undefined {
    return parse(request.headers.cookie ?? '')[this.#fullName(url, name)] || undefined;
  }

  /** With no value, removes the cookie. */
  set({ url }: Runtime, reply: FastifyReply, name: Name, value = ''): void {
    const maxAge = value ? this.#lifetimesMs[name] / 1000 : 0;
    const options = { path: '/', httpOnly: true, sameSite: 'lax', secure: url.startsWith('https:'), maxAge } as const;
    reply.header('set-cookie', serialize(this.#fullName(url, name), value, options));
  }

  /** Browsers let no other host of the grocer's domain set a cookie with the prefix `__Host-`. */
  #fullName(url: string, name: Name): string {
    return `${url.startsWith('https:') ? '__Host-' : ''}${this.#owner}_${name}`;
  }
}
