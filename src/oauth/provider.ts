import { generateKeyPairSync } from 'node:crypto';
import Provider, { type Client, type Configuration, type ErrorOut, type KoaContextWithOIDC } from 'oidc-provider';
import { AUTH_METHODS } from '../accounts/client-metadata.ts';
import { GRANT_IDLE_MS } from '../accounts/grants.ts';
import { ACCESS_TOKEN_LIFETIME_MS } from '../identity/access-tokens.ts';
import { digest, sameSecret } from '../secrets.ts';
import type { Runtime } from '../shop/runtime.ts';
import { ALL_SCOPES } from '../ucp.ts';
import { adaptersFor } from './adapters.ts';
import { ASSERTION_ALGORITHMS, OAUTH_PATHS } from './metadata.ts';
import { checkResource, checkTokenRequest, namedScopes, scopesAskedFor } from './request-rules.ts';

const ON = { enabled: true };
const OFF = { enabled: false };

/** Takes an error that cannot be sent back to the client, and so is for the shopper to read. */
export type ShowError = (ctx: KoaContextWithOIDC, error: ErrorOut) => void;

function configurationOf(runtime: Runtime, showError: ShowError): Configuration {
  const { authorization, token, revocation, consent } = OAUTH_PATHS;
  return {
    adapter: adaptersFor(runtime.database),
    routes: { authorization, token, revocation },
    features: {
      clientCredentials: ON,
      revocation: { ...ON, allowedPolicy: (_ctx, client, { clientId }) => clientId === client.clientId },
      devInteractions: OFF,
      dPoP: OFF,
      pushedAuthorizationRequests: OFF,
      resourceIndicators: OFF,
      rpInitiatedLogout: OFF,
      userinfo: OFF,
    },
    scopes: ['openid', ...ALL_SCOPES],
    responseTypes: ['code'],
    pkce: { required: () => true },
    clientAuthMethods: [...AUTH_METHODS],
    enabledJWA: { clientAuthSigningAlgValues: [...ASSERTION_ALGORITHMS] },
    // The library wants a key for ID tokens, though we never issue one.
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    // These endpoints take no cookies, so any page may call them.
    clientBasedCORS: () => true,
    cookies: { long: { path: authorization }, names: { session: 'oauth_session' } },
    interactions: { url: (_ctx, { uid }) => `${consent}/${uid}` },
    // A shopper's grants go when the shopper does, and the library checks the grant.
    findAccount: (_ctx, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraParams: {
      resource: (ctx) => checkResource(runtime, ctx.query.resource),
      scope(ctx) {
        Object.assign(ctx.oidc.params as object, { scope: scopesAskedFor(ctx.query.scope) });
      },
    },
    async extraTokenClaims(ctx, issued) {
      await checkTokenRequest(runtime, ctx, issued);
      // For the reply only: the library has already copied what it will store.
      if (issued.kind === 'ClientCredentials') issued.scope = scopesAskedFor(ctx.oidc.body?.scope);
      return undefined;
    },
    // Google expects a refresh token without asking for offline_access.
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      AccessToken: ACCESS_TOKEN_LIFETIME_MS / 1000,
      ClientCredentials: ACCESS_TOKEN_LIFETIME_MS / 1000,
      AuthorizationCode: 600,
      RefreshToken: GRANT_IDLE_MS / 1000,
      Interaction: 3600,
      Session: 1,
    },
    renderError: showError,
    // For a client's jwks_uri, which a stranger may have named.
    async fetch(url) {
      const { status, body } = await runtime.outbound.send(String(url), { timeoutMs: 5000, maxBytes: 65_536 });
      return new Response(body.toString(), { status });
    },
  };
}

/** oidc-provider as a plain OAuth 2.1 server. */
export function createProvider(runtime: Runtime, showError: ShowError): Provider {
  const provider = new Provider(runtime.url, configurationOf(runtime, showError));
  provider.proxy = true;
  provider.on('server_error', (_ctx, err) => runtime.log.error({ err }, 'An OAuth request failed.'));

  // Some clients repeat on a refresh the scopes that they first asked for, including those that we dropped.
  const findRefreshToken = provider.RefreshToken.find.bind(provider.RefreshToken);
  provider.RefreshToken.find = ((value: string, options: object) => {
    const params = Provider.ctx?.oidc.params;
    if (params?.scope) params.scope = namedScopes(params.scope);
    return findRefreshToken(value, options);
  }) as typeof provider.RefreshToken.find;

  const { prototype } = provider.Client;
  const libraryAllows = prototype.redirectUriAllowed;
  prototype.compareClientSecret = function (this: Client, given) {
    return sameSecret(digest(given), this.clientSecret ?? '');
  };
  // UCP lets the port differ for a loopback address, but not for the name localhost.
  prototype.redirectUriAllowed = function (this: Client, uri) {
    if (URL.parse(uri)?.hostname === 'localhost') return this.redirectUris?.includes(uri) ?? false;
    return libraryAllows.call(this, uri);
  };
  return provider;
}
