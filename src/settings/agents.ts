import Type, { type Static, type TInteger } from 'typebox';
import { AgentProfileDocument } from '../ucp.ts';
import { entry, section, WebUrl } from './fields.ts';

const Platform = entry({
  /** The URL of the platform's UCP profile. */
  profile: WebUrl,
  /** Approval counts only for a caller that proves to be this platform. A block holds for any that names it. */
  status: Type.Optional(Type.Enum(['approved', 'blocked'])),
  /** A copy of that profile, used in place of fetching it. */
  document: Type.Optional(AgentProfileDocument),
});

export type Platform = Static<typeof Platform>;

function perMinute(calls: number): TInteger {
  return Type.Integer({ default: calls, minimum: 1 });
}

export const AgentSettings = section({
  platforms: Type.Array(Platform, { default: [], maxItems: 1000 }),
  /** Lets MCP clients that have no UCP profile browse and build carts in a real shop. */
  allow_without_profile: Type.Boolean({ default: false }),
  /** Refuses guests. The 401 is also what makes a general MCP client offer to link an account. */
  require_account: Type.Boolean({ default: false }),
  require_signatures: Type.Boolean({ default: false }),
  only_approved: Type.Boolean({ default: false }),
  /** On each node. A minute's worth may come all at once. */
  limits_per_minute: section({
    address: perMinute(12_000),
    shopper: perMinute(12_000),
    platform: perMinute(60_000),
    approved_platform: perMinute(600_000),
    /** Of profiles that we do not hold, for one address. */
    profile_fetches: perMinute(600),
  }),
});

export type AgentSettings = Static<typeof AgentSettings>;

interface Listing {
  byProfile: Map<string, Platform>;
  blocked: Set<string>;
}

const listings = new WeakMap<AgentSettings, Listing>();

function listingOf(agents: AgentSettings): Listing {
  let listing = listings.get(agents);
  if (!listing) {
    const byProfile = new Map<string, Platform>();
    for (const platform of agents.platforms) {
      byProfile.set(platform.profile, { ...byProfile.get(platform.profile), ...platform });
    }
    const blocked = agents.platforms.filter(({ status }) => status === 'blocked');
    listing = { byProfile, blocked: new Set(blocked.map(({ profile }) => withoutQuery(profile))) };
    listings.set(agents, listing);
  }
  return listing;
}

function withoutQuery(profile: string): string {
  const url = URL.parse(profile);
  return url ? url.origin + url.pathname : profile;
}

export function listedPlatform(agents: AgentSettings, profile: string): Platform | undefined {
  return listingOf(agents).byProfile.get(profile);
}

/** Another spelling of the URL, or a query added to it, does not get round a block. */
export function isBlocked(agents: AgentSettings, profile: string): boolean {
  const { blocked } = listingOf(agents);
  return blocked.size > 0 && blocked.has(withoutQuery(profile));
}
