import { type AccessToken, type ClientCredentials, errors, type KoaContextWithOIDC } from 'oidc-provider';
import { findClient } from '../accounts/clients.ts';
import { type Attempt, Throttled, throttle } from '../accounts/throttle.ts';
import { networkOf } from '../protocol/rate-limits.ts';
import type { Runtime } from '../shop/runtime.ts';
import { ALL_SCOPES } from '../ucp.ts';

/** Many clients ask for these by habit. They give nothing here. */
const OPENID_SCOPES = ['openid', 'offline_access', 'profile', 'email'];

/** Those of our scopes that a request names; nothing if it leaves the choice to us. */
export function namedScopes(given: unknown): string | undefined {
  const named = String(given ?? '').split(' ');
  const asked = named.filter((scope) => scope && !OPENID_SCOPES.includes(scope));
  if (asked.length === 0) return undefined;
  const ours = ALL_SCOPES.filter((scope) => asked.includes(scope));
  if (ours.length === 0) throw new errors.InvalidScope('none of these scopes is offered', asked.join(' '));
  return ours.join(' ');
}

export function scopesAskedFor(given: unknown): string {
  return namedScopes(given) ?? ALL_SCOPES.join(' ');
}

/**
 * Our tokens are good at this shop alone, so `resource` (RFC 8707) is optional. One that names another server is
 * refused: that server would be sent a token for the shopper's account here.
 */
export function checkResource({ url }: Runtime, given: unknown): void {
  const isOurs = (resource: unknown): boolean => !resource || URL.parse(String(resource))?.origin === url;
  if (![given].flat().every(isOurs)) throw new errors.InvalidTarget(`resource must be a URL at ${url}`);
}

/** The last checks before an access token is stored. */
export async function checkTokenRequest(
  runtime: Runtime,
  ctx: KoaContextWithOIDC,
  token: AccessToken | ClientCredentials,
): Promise<void> {
  checkResource(runtime, ctx.oidc.body?.resource);
  if ((await findClient(runtime.database.read, token.clientId as string))?.isVerified) return;
  // One platform asks for all its shoppers from a few addresses, so a link is counted by itself.
  const attempt: Attempt = ['unverifiedTokens', token.kind === 'AccessToken' ? token.grantId : networkOf(ctx.ip)];
  await throttle(runtime, attempt).catch((error: unknown) => {
    if (!(error instanceof Throttled)) throw error;
    ctx.set('retry-after', String(error.retryAfter));
    throw Object.assign(new errors.TemporarilyUnavailable(error.message), { status: 429, statusCode: 429 });
  });
}
