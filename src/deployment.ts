import type { LookupFunction } from 'node:net';
import { UserError } from './errors.ts';
import { isLoopbackHost } from './outbound.ts';
import type { StripeOptions } from './payments/stripe/options.ts';
import type { Extensions } from './shop/extensions.ts';
import type { StorageOptions } from './storage/open.ts';

/** How one node is run. These come from flags and variables; the business's own settings are in the database. */
export interface Deployment extends StorageOptions, StripeOptions {
  /** 8080 by default; 0 takes any free port. */
  port?: number;
  /** Loopback by default. */
  host?: string;
  /** The origin at which agents and shoppers reach the shop. */
  publicUrl?: string;
  /** PEM, for serving TLS 1.3 with no proxy in front. */
  tls?: { cert: Buffer; key: Buffer };
  /** Addresses or ranges, separated by commas, of the proxies whose `X-Forwarded-For` is believed. */
  trustProxy?: string;
  /** Lets a real shop whose public URL is loopback call agent profiles and webhooks on loopback. */
  allowLoopback?: boolean;
  /** On by default. */
  rateLimit?: boolean;
  logLevel?: string;
  /** The bearer token that opens `/metrics`. */
  metricsToken?: string;
  /** Such as `smtps://user:password@mail.example.com`. */
  smtpUrl?: string;
  mailFrom?: string;
  /** The grocer's own OpenID Connect provider, at which shoppers then sign in. */
  loginIssuer?: string;
  loginClientId?: string;
  loginClientSecret?: string;
  /** Resolves the host names of agents' URLs, in place of the system's resolver. */
  lookup?: LookupFunction;
  extensions?: Extensions;
}

/** A node that is serving. */
export interface Server {
  /** The public URL. */
  url: string;
  /** The port that this node listens on. */
  port: number;
  /** Finishes the requests under way, then stops. */
  close(): Promise<void>;
}

export const DEFAULT_PORT = 8080;

export function checkPublicUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || url.href !== `${url.origin}/`) {
    throw new UserError(
      `The public URL must be an origin with no path, such as https://shop.example.com, not "${text}".`,
    );
  }
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopbackHost(url.hostname))) {
    throw new UserError(`The public URL must be HTTPS unless it is on loopback, and "${text}" is neither.`);
  }
  return url.origin;
}

/** Where a shop with no public URL is, once it listens. */
export function loopbackUrl({ host, tls }: Deployment, port: number): string {
  const name = host === '::1' ? '[::1]' : host && isLoopbackHost(host) ? host : '127.0.0.1';
  return `${tls ? 'https' : 'http'}://${name}:${port}`;
}
