import type { IncomingHttpHeaders } from 'node:http';
import { isLoopbackHost } from '../outbound.ts';
import { ProtocolError } from '../protocol/errors.ts';

const FORWARDING_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip'];

/**
 * With no public URL the shop believes that it is on loopback, and trusts loopback in turn. A request from anywhere
 * else shows that to be wrong, be it through a proxy or by DNS rebinding.
 */
export function refuseUnlessLocal(headers: IncomingHttpHeaders): ProtocolError | undefined {
  const hostname = (headers.host ?? '').replace(/:\d+$/, '').toLowerCase();
  if (isLoopbackHost(hostname) && !FORWARDING_HEADERS.some((name) => headers[name] !== undefined)) return undefined;
  return new ProtocolError(
    'host_not_allowed',
    'This shop answers only on loopback. To serve it under another name or behind a proxy, set UCP_GROCER_PUBLIC_URL.',
  );
}

/** Whether a browser that sent this `Origin` is on one of the shop's own pages. */
export function isOwnOrigin(origin: string, publicUrl: string): boolean {
  if (origin === publicUrl) return true;
  return isLoopbackHost(new URL(publicUrl).hostname) && isLoopbackHost(URL.parse(origin)?.hostname ?? '');
}
