import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { VERSION } from './version.ts';

export function isLoopbackHost(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}

/** The URL is one that we will not call, or its host has no address. No request was made. */
export class RefusedUrl extends Error {}

export class ReplyTooLarge extends Error {}

export interface OutboundRequest {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
  /** For the whole exchange. */
  timeoutMs: number;
  maxBytes: number;
}

export interface OutboundReply {
  status: number;
  headers: IncomingMessage['headers'];
  body: Buffer;
}

/** Calls URLs that strangers name: over HTTPS, to public addresses only, following no redirect. */
export class Outbound {
  readonly #allowLoopback: boolean;
  readonly #lookup: LookupFunction | undefined;
  readonly #http: RequestFilteringHttpAgent;
  readonly #https: RequestFilteringHttpsAgent;

  constructor(options: { allowLoopback: boolean; lookup?: LookupFunction }) {
    this.#allowLoopback = options.allowLoopback;
    this.#lookup = options.lookup;
    const allowIPAddressList = options.allowLoopback ? ['127.0.0.0/8', '::1'] : [];
    this.#http = new RequestFilteringHttpAgent({ allowIPAddressList });
    this.#https = new RequestFilteringHttpsAgent({ allowIPAddressList });
  }

  /** The checks that need no look-up. Addresses are checked as they are connected to, which defeats rebinding. */
  check(text: string): URL {
    const url = text.length <= 2000 ? URL.parse(text) : null;
    if (!url) throw new RefusedUrl('it is not an absolute URL');
    if (url.username || url.password) throw new RefusedUrl('it holds a user name or password');
    const isLocal = isLoopbackHost(url.hostname);
    if (isLocal && !this.#allowLoopback) {
      throw new RefusedUrl(
        'it is on loopback, which needs a loopback public URL and, in a real shop, --allow-loopback',
      );
    }
    if (url.protocol !== 'https:' && !(isLocal && url.protocol === 'http:')) throw new RefusedUrl('it is not HTTPS');
    return url;
  }

  async send(text: string, options: OutboundRequest): Promise<OutboundReply> {
    const url = this.check(text);
    const signal = AbortSignal.timeout(options.timeoutMs);
    try {
      const response = await this.#start(url, options, signal);
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response) {
        size += chunk.length;
        if (size > options.maxBytes) throw new ReplyTooLarge(`it is larger than ${options.maxBytes} bytes`);
        chunks.push(chunk);
      }
      return { status: response.statusCode as number, headers: response.headers, body: Buffer.concat(chunks) };
    } catch (error) {
      if (signal.aborted) throw new Error(`there was no answer within ${options.timeoutMs / 1000} seconds`);
      const { message, syscall } = error as NodeJS.ErrnoException;
      // One text for both, so that a stranger cannot map the grocer's internal names.
      if (syscall === 'getaddrinfo' || message.includes('is not allowed')) {
        throw new RefusedUrl('its host does not resolve to a public address');
      }
      throw error;
    }
  }

  /** A GET whose reply is too large to hold. The caller bounds it, and reads or destroys it. */
  open(text: string, headers: OutgoingHttpHeaders, signal: AbortSignal): Promise<IncomingMessage> {
    return this.#start(this.check(text), { headers }, signal);
  }

  #start(url: URL, { method, headers, body }: Partial<OutboundRequest>, signal: AbortSignal): Promise<IncomingMessage> {
    const [request, agent] = url.protocol === 'https:' ? [httpsRequest, this.#https] : [httpRequest, this.#http];
    const allHeaders = { 'user-agent': `ucp-grocer/${VERSION}`, ...headers };
    return new Promise((resolve, reject) => {
      request(url, { method, headers: allHeaders, agent, lookup: this.#lookup, signal }, resolve)
        .on('error', reject)
        .end(body);
    });
  }
}
