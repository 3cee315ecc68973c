import { GUEST_PROFILE_PATH } from '../protocol/discovery.ts';
import type { FinishedCall } from '../protocol/finished-calls.ts';
import { HOUR_MS } from '../time.ts';
import { type CallRow, type HourCount, SUCCESSES } from './tables.ts';

/** What one batch holds at most, however busy the node is. */
const MAX_CALLS_OF_A_KIND = 50;
const MAX_EMPTY_SEARCHES = 100;
const MAX_PLATFORMS_AN_HOUR = 50;

const MAX_QUERY_LENGTH = 80;
const MAX_NAME_LENGTH = 100;

/** An e-mail address, or as many digits as a telephone number has. */
const PERSONAL = /@|(\d[\s().-]{0,2}){7}/;

export type RecentCall = Omit<CallRow, 'id' | 'expires_at'>;

/** Anyone can name any number of platforms, so those past the first few of an hour are counted together. */
export class PlatformNames {
  readonly #guestProfile: string;
  readonly #byProfile = new Map<string, string>();
  readonly #names = new Set<string>();
  #hour = 0;

  constructor(shopUrl: string) {
    this.#guestProfile = shopUrl + GUEST_PROFILE_PATH;
  }

  of(profile: string | undefined, hour: number): string {
    if (!profile) return 'No profile';
    if (profile === this.#guestProfile) return 'Guest';
    if (hour !== this.#hour) {
      this.#hour = hour;
      this.#byProfile.clear();
      this.#names.clear();
    }
    const known = this.#byProfile.get(profile);
    if (known) return known;
    // The host alone: the rest of a URL may hold a key.
    const name = URL.parse(profile)?.host.slice(0, MAX_NAME_LENGTH) || 'No profile';
    if (this.#names.size >= MAX_PLATFORMS_AN_HOUR && !this.#names.has(name)) return 'Others';
    this.#names.add(name);
    if (this.#byProfile.size < MAX_PLATFORMS_AN_HOUR) this.#byProfile.set(profile, name);
    return name;
  }
}

/** The calls that a node has finished since it last wrote to the database. */
export class ActivityBatch {
  readonly counts = new Map<string, HourCount>();
  readonly succeeded: RecentCall[] = [];
  readonly failed: RecentCall[] = [];
  readonly emptySearches = new Map<string, number>();

  add(finished: FinishedCall, names: PlatformNames): void {
    const { call, caller, outcome, faultPath, ms } = finished;
    const at = Date.now();
    const hour = Math.floor(at / HOUR_MS);
    const platform = names.of(caller?.profile.url ?? call.profileUrl, hour);
    const operation = call.operation.name;
    const hasFailed = !SUCCESSES.includes(outcome);
    const microseconds = Math.round(ms * 1000);

    const key = `${hour} ${operation} ${platform}`;
    const count = this.counts.get(key) ?? { hour, platform, operation, calls: 0, failures: 0, microseconds: 0 };
    if (count.calls++ === 0) this.counts.set(key, count);
    count.failures += Number(hasFailed);
    count.microseconds += microseconds;

    const recent = hasFailed ? this.failed : this.succeeded;
    if (recent.length < MAX_CALLS_OF_A_KIND) {
      const path = faultPath?.replaceAll('\0', '') ?? null;
      const verified = Number(caller?.isVerified ?? false);
      recent.push({ at, platform, verified, operation, transport: call.transport, outcome, path, microseconds });
    }
    if (operation === 'search_catalog' && outcome === 'ok') this.#addIfEmpty(finished);
  }

  #addIfEmpty({ call, reply }: FinishedCall): void {
    if (!reply?.json.startsWith('"products":[]', reply.json.indexOf('"products":'))) return;
    const { query = '', filters = {} } = call.input as { query?: string; filters?: object };
    const words = query.trim().toLowerCase().replace(/\s+/g, ' ');
    // With a filter, the words may not be why nothing was found.
    if (!words || words.length > MAX_QUERY_LENGTH || PERSONAL.test(words) || Object.keys(filters).length > 0) return;
    const searches = this.emptySearches.get(words) ?? 0;
    if (searches > 0 || this.emptySearches.size < MAX_EMPTY_SEARCHES) this.emptySearches.set(words, searches + 1);
  }
}
