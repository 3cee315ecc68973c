import type { Configuration } from 'openid-client';
import { editShopper } from '../identity/shoppers.ts';
import { randomSecret } from '../secrets.ts';
import type { Runtime } from '../shop/runtime.ts';
import { HOUR_MS } from '../time.ts';
import { ensureShopperOf } from './external-logins.ts';
import { startSession } from './sessions.ts';

export const CALLBACK_PATH = '/account/callback';

const DISCOVERY_KEPT_MS = HOUR_MS;

/** What the browser keeps while it is at the provider. */
export interface PendingLogin {
  state: string;
  nonce: string;
  verifier: string;
}

/** Signs shoppers in at the grocer's own OpenID Connect provider. */
export class OwnLogin {
  readonly #runtime: Runtime;
  readonly #issuer: string;
  #discovered: { configuration: Configuration; at: number } | undefined;

  constructor(runtime: Runtime, issuer: string) {
    this.#runtime = runtime;
    this.#issuer = issuer;
  }

  /** `askAgain` has the provider ask who the shopper is even if it remembers. */
  async begin(askAgain: boolean): Promise<{ url: string; pending: PendingLogin }> {
    const openid = await import('openid-client');
    const pending = { state: randomSecret(), nonce: randomSecret(), verifier: openid.randomPKCECodeVerifier() };
    const url = openid.buildAuthorizationUrl(await this.#configuration(), {
      redirect_uri: this.#runtime.url + CALLBACK_PATH,
      scope: 'openid email profile',
      state: pending.state,
      nonce: pending.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(pending.verifier),
      code_challenge_method: 'S256',
      ...(askAgain && { prompt: 'login' }),
    });
    return { url: url.href, pending };
  }

  /** Takes the query with which the browser came back, and gives the secret of a new session. */
  async finish(query: string, pending: PendingLogin): Promise<string> {
    const openid = await import('openid-client');
    const { database, url } = this.#runtime;
    const configuration = await this.#configuration();
    const tokens = await openid.authorizationCodeGrant(configuration, new URL(CALLBACK_PATH + query, url), {
      expectedState: pending.state,
      expectedNonce: pending.nonce,
      pkceCodeVerifier: pending.verifier,
    });
    const fromToken = tokens.claims() as { sub: string; [claim: string]: unknown };
    // By the standard the profile comes from the UserInfo endpoint, though many providers put it in the ID token.
    const asksUserInfo = fromToken.email === undefined && configuration.serverMetadata().userinfo_endpoint;
    const claims = asksUserInfo
      ? await openid.fetchUserInfo(configuration, tokens.access_token, fromToken.sub)
      : fromToken;
    const verifiedEmail = String(claims.email_verified) === 'true' ? textOf(claims.email) : undefined;
    return database.write(async (tx) => {
      const id = await ensureShopperOf(database, tx, { issuer: this.#issuer, subject: claims.sub }, verifiedEmail);
      await editShopper(tx, id, (details) => {
        details.firstName ??= textOf(claims.given_name);
        details.lastName ??= textOf(claims.family_name);
      });
      return startSession(tx, id);
    });
  }

  async #configuration(): Promise<Configuration> {
    if (this.#discovered && Date.now() - this.#discovered.at < DISCOVERY_KEPT_MS) return this.#discovered.configuration;
    const openid = await import('openid-client');
    const { loginClientId = '', loginClientSecret: secret } = this.#runtime.deployment;
    const authenticate: ReturnType<typeof openid.None> = (server, ...request) => {
      const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      const method = !secret ? openid.None : takesPost ? openid.ClientSecretPost : openid.ClientSecretBasic;
      return method(secret)(server, ...request);
    };
    const configuration = await openid.discovery(new URL(this.#issuer), loginClientId, undefined, authenticate, {
      execute: this.#issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [],
      timeout: 10,
    });
    this.#discovered = { configuration, at: Date.now() };
    return configuration;
  }
}

function textOf(claim: unknown): string | undefined {
  return typeof claim === 'string' ? claim : undefined;
}
