import type { AccessToken } from '../identity/access-tokens.ts';
import { isBlocked, listedPlatform } from '../settings/agents.ts';
import type { Shop } from '../shop/shop.ts';
import { digestMatches } from '../signatures/content-digest.ts';
import { isSigned } from '../signatures/signature-headers.ts';
import { type Verdict, verifyRequest } from '../signatures/verify.ts';
import { CAPABILITY } from '../ucp.ts';
import type { Call, Carrier } from './call.ts';
import { type Credentials, readCredentials } from './credentials.ts';
import { GUEST_PROFILE, GUEST_PROFILE_PATH } from './discovery.ts';
import { ProtocolError } from './errors.ts';
import { AgentProfile } from './negotiation.ts';
import { networkOf } from './rate-limits.ts';
import type { Services } from './services.ts';

export interface Caller {
  /** The platform that the caller names. Naming one proves nothing. */
  profile: AgentProfile;
  /** Whether the caller proved that it acts for that platform: by a signature, an API key or a token bound to it. */
  isVerified: boolean;
  /** Whether it did so, and the grocer has approved the platform. */
  isApproved: boolean;
  token: AccessToken | undefined;
  transport: Call['transport'];
}

const UNRESTRICTED = new AgentProfile('', GUEST_PROFILE);

const BROWSING = new AgentProfile('', {
  ucp: {
    ...GUEST_PROFILE.ucp,
    capabilities: { ...GUEST_PROFILE.ucp.capabilities, [CAPABILITY.checkout]: [], [CAPABILITY.order]: [] },
  },
});

const UNSIGNED: Verdict = { isProof: false, uncovered: [] };

/** Finds out who is calling, and refuses a caller that the shop does not admit or that is over its limit. */
export async function identifyCaller(services: Services, shop: Shop, call: Call): Promise<Caller> {
  if (call.transport === 'stdio') return identifyLocal(services, shop, call);
  const { limits } = services;
  let caller: Caller;
  try {
    caller = await identifyRemote(services, shop, call);
  } catch (error) {
    // A caller that we turn away is a stranger, whoever it claimed to be.
    if (error instanceof ProtocolError && !error.details.retryAfter) limits.take('address', networkOf(call.carrier.ip));
    throw error;
  }
  const { profile, isVerified, isApproved, token } = caller;
  // The shopper's limit comes first, so that one shopper cannot use up a platform's.
  if (token?.shopper) limits.take('shopper', token.shopper.id);
  if (isVerified) limits.take(isApproved ? 'approved_platform' : 'platform', profile.url);
  else if (!token?.shopper) limits.take('address', networkOf(call.carrier.ip));
  return caller;
}

/** Whoever can run the command can open the database too, so the rules for platforms and the limits do not apply. */
async function identifyLocal(services: Services, shop: Shop, call: Call): Promise<Caller> {
  const credentials = await readCredentials(services, call);
  const url = call.profileUrl ?? credentials.platform;
  const profile = url === undefined ? UNRESTRICTED : await services.profiles.get(shop, url);
  return callerOf(shop, call, profile, credentials, UNSIGNED);
}

async function identifyRemote(services: Services, shop: Shop, call: Call): Promise<Caller> {
  const { agents } = shop.settings;
  const { profiles, limits } = services;
  const { method, url: target, headers, body, ip } = call.carrier;
  const credentials = await readCredentials(services, call);
  const url = call.profileUrl ?? credentials.platform;
  const isNamedApproved = url !== undefined && listedPlatform(agents, url)?.status === 'approved';
  if (url !== undefined && isBlocked(agents, url)) throw notTrusted('This shop does not serve this platform.');
  if (agents.only_approved && !isNamedApproved)
    throw notTrusted('This shop serves only platforms that it has approved.');

  const isKnown = isNamedApproved || credentials.platform !== undefined;
  const mayFetch = isKnown ? undefined : (): void => limits.take('profile_fetches', networkOf(ip));
  const hasSignature = isSigned(headers);
  // Anyone can make up any number of platforms that sign, so those of one address also share one allowance.
  if (hasSignature && !isKnown) limits.take('platform', networkOf(ip));
  const profile = url === undefined ? standInProfile(shop, call) : await profiles.get(shop, url, mayFetch);

  checkDigest(call.carrier);
  const origin = signedOrigin(services, call.carrier);
  const verdict = hasSignature
    ? await verifyRequest({ method, origin, target, headers }, Boolean(body?.length), (kid) =>
        profiles.key(shop, profile.url, kid, mayFetch),
      )
    : UNSIGNED;
  const caller = callerOf(shop, call, profile, credentials, verdict);
  if (!verdict.isProof && (agents.require_signatures || (agents.only_approved && !caller.isApproved))) {
    const gap = verdict.uncovered.length > 0 ? ` The signature must also cover ${verdict.uncovered.join(', ')}.` : '';
    const proof = agents.require_signatures ? '' : ", or carry the platform's API key or token";
    throw new ProtocolError('signature_missing', `A request to this shop must be signed (RFC 9421)${proof}.${gap}`);
  }
  return caller;
}

/**
 * The public URL and not the Host header: a proxy may change that, and a signature for another shop must not pass.
 * A shop with no public URL answers under loopback names only, and each of those is its own.
 */
function signedOrigin({ url, deployment }: Services, { headers }: Carrier): string {
  return deployment.publicUrl ? url : `${url.split(':', 1)[0]}://${headers.host?.toLowerCase()}`;
}

function callerOf(shop: Shop, call: Call, profile: AgentProfile, credentials: Credentials, verdict: Verdict): Caller {
  const isVerified = verdict.isProof || credentials.platform !== undefined;
  const isApproved = isVerified && listedPlatform(shop.settings.agents, profile.url)?.status === 'approved';
  return { profile, isVerified, isApproved, token: credentials.token, transport: call.transport };
}

function notTrusted(content: string): ProtocolError {
  return new ProtocolError('profile_not_trusted', content);
}

/** A general MCP client has no UCP profile. */
function standInProfile(shop: Shop, { transport }: Call): AgentProfile {
  if (transport === 'mcp' && shop.sandbox) return UNRESTRICTED;
  if (transport === 'mcp' && shop.settings.agents.allow_without_profile) return BROWSING;
  const place =
    transport === 'mcp' ? 'arguments.meta["ucp-agent"].profile' : 'the header UCP-Agent: profile="https://..."';
  const guest = `${shop.url}${GUEST_PROFILE_PATH}`;
  throw new ProtocolError(
    'invalid_profile_url',
    `Send the URL of the agent's profile in ${place}. A guest may use ${guest}.`,
  );
}

/** The calls of a batch share one body, which is hashed once. */
const digestVerdicts = new WeakMap<Carrier, boolean>();

function checkDigest(carrier: Carrier): void {
  const header = carrier.headers['content-digest'];
  if (header === undefined) return;
  const matches = digestVerdicts.get(carrier) ?? digestMatches(String(header), carrier.body ?? '');
  digestVerdicts.set(carrier, matches);
  if (!matches) throw new ProtocolError('digest_mismatch', 'Content-Digest does not hold the sha-256 of the body.');
}
