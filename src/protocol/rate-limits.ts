import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import type { AgentSettings } from '../settings/agents.ts';
import type { Runtime } from '../shop/runtime.ts';
import { MINUTE_MS } from '../time.ts';
import { ProtocolError } from './errors.ts';

type Limit = keyof AgentSettings['limits_per_minute'];

/** For each limit. One that is forgotten starts afresh, so a crowd can loosen a limit but never tighten it. */
const MAX_REMEMBERED = 20_000;

const SUBJECTS: Record<Limit, string> = {
  address: 'calls from this address',
  shopper: 'calls for this shopper',
  platform: 'calls by this platform',
  approved_platform: 'calls by this platform',
  profile_fetches: 'new agent profiles named from this address',
};

/** One IPv6 customer has a whole /64. */
export function networkOf(ip: string): string {
  if (!ip.includes(':')) return ip.slice(0, 64);
  // Some proxies report the client's port too, which is new for each connection.
  const host = /^([\d.]+):\d+$|^\[(.+)\]/.exec(ip)?.slice(1).join('') ?? ip;
  if (!isIPv6(host)) return host.slice(0, 64);
  const address = ipaddr.process(host.split('%', 1)[0] as string);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

/** Allowances that refill evenly and hold a minute's worth. Each node counts for itself. */
export class RateLimits {
  readonly #runtime: Runtime;
  /** When each allowance will be whole again. */
  readonly #wholeAt: Partial<Record<Limit, LRUCache<string, { time: number }>>> = {};

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Counts one call against `who`, or throws `rate_limited`. A refused call is not counted. */
  take(limit: Limit, who: string): void {
    const { deployment, live } = this.#runtime;
    if (deployment.rateLimit === false) return;
    const perMinute = live.current.settings.agents.limits_per_minute[limit];
    this.#wholeAt[limit] ??= new LRUCache({ max: MAX_REMEMBERED, memoMethod: () => ({ time: 0 }) });
    const whole = this.#wholeAt[limit].memo(who);
    const now = performance.now();
    const owedMs = Math.max(whole.time - now, 0) + MINUTE_MS / perMinute;
    if (owedMs > MINUTE_MS) {
      const retryAfter = Math.ceil((owedMs - MINUTE_MS) / 1000);
      const content = `Too many ${SUBJECTS[limit]}: the limit is ${perMinute} a minute. Try again in ${retryAfter} s.`;
      throw new ProtocolError('rate_limited', content, { retryAfter });
    }
    whole.time = now + owedMs;
  }
}
