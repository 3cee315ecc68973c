import type { JsonWebKey } from 'node:crypto';
import type { Outbound } from '../outbound.ts';
import { listedPlatform } from '../settings/agents.ts';
import type { Settings } from '../settings/schema.ts';
import type { Shop } from '../shop/shop.ts';
import { GUEST_PROFILE, GUEST_PROFILE_PATH } from './discovery.ts';
import { ProtocolError } from './errors.ts';
import { AgentProfile } from './negotiation.ts';
import { type MayFetch, PublishedProfiles } from './published-profiles.ts';

/** Agents' profiles and keys, by the profile's URL. */
export class ProfileCache {
  readonly #local = new WeakMap<Settings, Map<string, AgentProfile>>();
  /** Apart from the others, so that strangers can neither crowd out nor hold up the platforms in the settings. */
  readonly #listed: PublishedProfiles;
  readonly #others: PublishedProfiles;

  constructor(outbound: Outbound) {
    this.#listed = new PublishedProfiles(outbound);
    this.#others = new PublishedProfiles(outbound);
  }

  /** The shop's own copy, or else the published profile. */
  get(shop: Shop, url: string, mayFetch?: MayFetch): AgentProfile | Promise<AgentProfile> {
    return this.#localProfiles(shop).get(url) ?? this.#published(shop, url).get(url, mayFetch);
  }

  /** A key that the shop's copy lacks is looked for in the published profile. Throws `key_not_found`. */
  async key(shop: Shop, url: string, kid: string, mayFetch?: MayFetch): Promise<JsonWebKey> {
    const local = this.#localProfiles(shop).get(url);
    const isPublished = url !== '' && local?.document !== GUEST_PROFILE;
    let cause = '';
    try {
      const key = local?.key(kid) ?? (isPublished && (await this.#published(shop, url).key(url, kid, mayFetch)));
      if (key) return key;
    } catch (error) {
      if ((error as ProtocolError).details.retryAfter) throw error;
      cause = ` ${(error as Error).message}`;
    }
    throw new ProtocolError('key_not_found', `The agent's profile has no signing key "${kid.slice(0, 100)}".${cause}`);
  }

  #published({ settings }: Shop, url: string): PublishedProfiles {
    return listedPlatform(settings.agents, url) ? this.#listed : this.#others;
  }

  #localProfiles({ settings, url }: Shop): Map<string, AgentProfile> {
    let profiles = this.#local.get(settings);
    if (!profiles) {
      const copies = [{ profile: url + GUEST_PROFILE_PATH, document: GUEST_PROFILE }, ...settings.agents.platforms];
      profiles = new Map(
        copies.flatMap(({ profile, document }) => (document ? [[profile, new AgentProfile(profile, document)]] : [])),
      );
      this.#local.set(settings, profiles);
    }
    return profiles;
  }
}
