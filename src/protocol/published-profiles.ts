import type { JsonWebKey } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { InvalidInput } from '../errors.ts';
import { type Outbound, type OutboundReply, RefusedUrl, ReplyTooLarge } from '../outbound.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.ts';
import { AgentProfileDocument } from '../ucp.ts';
import { checkJson, validator } from '../validation.ts';
import { ProtocolError } from './errors.ts';
import { AgentProfile } from './negotiation.ts';

const FETCH = { timeoutMs: 5000, maxBytes: 256 * 1024, headers: { accept: 'application/json' } };
const MIN_FRESH_MS = MINUTE_MS;
const MAX_FRESH_MS = HOUR_MS;
/** A platform whose own site is down can go on shopping for this long. */
const MAX_STALE_MS = DAY_MS;
const FAILURE_BACK_OFF_MS = 10_000;
const MAX_FETCHES_AT_ONCE = 64;

const validateProfile = validator(AgentProfileDocument);

interface Fetched {
  profile: AgentProfile;
  freshUntil: number;
  size: number;
  /** The fetch that is to replace a profile which nobody has used for a while. Its keys are not trusted before. */
  overdue?: Promise<unknown>;
}

/** Throws if the caller may not make us fetch a profile now. */
export type MayFetch = () => void;

/** Profiles as platforms publish them. Strangers choose the URLs, so what they can make us fetch and keep is bounded. */
export class PublishedProfiles {
  readonly #outbound: Outbound;
  readonly #fetched = new LRUCache<string, Fetched>({
    max: 1000,
    maxSize: 16 << 20,
    sizeCalculation: ({ size }) => size,
    ttl: MAX_STALE_MS,
  });
  readonly #failures = new LRUCache<string, ProtocolError>({ max: 1000, ttl: FAILURE_BACK_OFF_MS });
  readonly #fetching = new Map<string, Promise<AgentProfile>>();
  /** When an unknown key last made us fetch from each origin. */
  readonly #refetchedAt = new LRUCache<string, number>({ max: 1000 });

  constructor(outbound: Outbound) {
    this.#outbound = outbound;
  }

  /** A stale profile is given at once, and fetched again in the background. */
  get(url: string, mayFetch?: MayFetch): AgentProfile | Promise<AgentProfile> {
    return this.#held(url)?.profile ?? this.#fetchOnce(url, mayFetch);
  }

  /** A key that we do not know may be new, so the profile is fetched again: once a minute for an origin, at most. */
  async key(url: string, kid: string, mayFetch?: MayFetch): Promise<JsonWebKey | undefined> {
    let held = this.#held(url);
    if (held?.overdue) held = await held.overdue.then(() => this.#held(url));
    if (!held) return (await this.#fetchOnce(url, mayFetch)).key(kid);
    const known = held.profile.key(kid);
    if (known) return known;
    if (!this.#fetching.has(url)) {
      const { origin } = new URL(url);
      if (Date.now() - (this.#refetchedAt.get(origin) ?? 0) < MIN_FRESH_MS) return undefined;
      mayFetch?.();
      this.#refetchedAt.set(origin, Date.now());
    }
    return (await this.#fetchOnce(url)).key(kid);
  }

  #held(url: string): Fetched | undefined {
    const fetched = this.#fetched.get(url);
    const now = Date.now();
    if (fetched && fetched.freshUntil <= now) {
      const refreshed = this.#fetchOnce(url).catch(() => {});
      fetched.overdue = now - fetched.freshUntil > MIN_FRESH_MS ? refreshed : undefined;
      fetched.freshUntil = now + MIN_FRESH_MS;
    }
    return fetched;
  }

  async #fetchOnce(url: string, mayFetch?: MayFetch): Promise<AgentProfile> {
    const failure = this.#failures.get(url);
    if (failure) throw failure;
    let fetching = this.#fetching.get(url);
    if (!fetching) {
      mayFetch?.();
      if (this.#fetching.size >= MAX_FETCHES_AT_ONCE) {
        throw new ProtocolError('service_unavailable', 'Too many agent profiles are being fetched.', { retryAfter: 5 });
      }
      fetching = this.#fetch(url).finally(() => this.#fetching.delete(url));
      this.#fetching.set(url, fetching);
    }
    return fetching;
  }

  async #fetch(url: string): Promise<AgentProfile> {
    try {
      const reply = await this.#outbound.send(url, FETCH);
      const profile = new AgentProfile(url, readProfile(reply));
      const maxAge = Number(/max-age=(\d+)/.exec(reply.headers['cache-control'] ?? '')?.[1] ?? 0) * 1000;
      const freshUntil = Date.now() + Math.min(Math.max(maxAge, MIN_FRESH_MS), MAX_FRESH_MS);
      this.#fetched.set(url, { profile, freshUntil, size: reply.body.length });
      return profile;
    } catch (error) {
      const failure = explainFailure(error as Error);
      if (url.length <= 2000) this.#failures.set(url, failure);
      throw failure;
    }
  }
}

function readProfile({ status, body }: OutboundReply): AgentProfileDocument {
  if (status >= 300)
    throw new Error(`it answered with status ${status}${status < 400 ? ', and we follow no redirect' : ''}`);
  const document: unknown = JSON.parse(new TextDecoder().decode(body));
  checkJson(document);
  return validateProfile(document);
}

function explainFailure(error: Error): ProtocolError {
  if (error instanceof RefusedUrl) {
    return new ProtocolError('invalid_profile_url', `The agent's profile URL cannot be used: ${error.message}.`);
  }
  // A parser's message quotes the body, which a caller must not be able to read through us.
  if (error instanceof SyntaxError) return new ProtocolError('profile_malformed', "The agent's profile is not JSON.");
  if (error instanceof InvalidInput || error instanceof ReplyTooLarge) {
    return new ProtocolError('profile_malformed', `The agent's profile is not valid: ${error.message}`);
  }
  const cause = error.message || (error as NodeJS.ErrnoException).code;
  return new ProtocolError('profile_unreachable', `The agent's profile could not be fetched: ${cause}.`);
}
