import * as openid from 'openid-client';
import { startSession } from '../../src/accounts/sessions.ts';
import { createShopper, findShopperByEmail } from '../../src/identity/shoppers.ts';
import { Visitor } from './visitor.ts';

/**
 * Signs a shopper in, who is created with `details` if new. `header` is the value of a `Cookie` header, and `cookie`
 * is for Playwright's `context.addCookies`.
 */
export async function sessionOf(shop, email, details = {}) {
  const value = await shop.database.write(async (tx) => {
    const shopper = (await findShopperByEmail(tx, email)) ?? (await createShopper(tx, { email, ...details }));
    return startSession(tx, shopper.id);
  });
  const name = `${shop.server.url.startsWith('https:') ? '__Host-' : ''}shopper_session`;
  return { header: `${name}=${value}`, cookie: { name, value, url: shop.url } };
}

export const REDIRECT_URI = 'https://agent.example/callback';

export async function visitorAs(shop, email, details?) {
  const visitor = new Visitor(shop);
  visitor.cookies.set('shopper_session /', { pair: (await sessionOf(shop, email, details)).header, path: '/' });
  return visitor;
}

export async function register(shop, metadata = {}) {
  const response = await fetch(`${shop.url}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ client_name: 'Pantry', redirect_uris: [REDIRECT_URI], ...metadata }),
  });
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

/** openid-client, set up from the shop's metadata alone. */
export function configure(shop, { client_id, client_secret }, authentication?) {
  const method = authentication ?? (client_secret ? openid.ClientSecretBasic(client_secret) : openid.None());
  return openid.discovery(new URL(shop.server.url), client_id, undefined, method, {
    algorithm: 'oauth2',
    execute: [openid.allowInsecureRequests],
    [openid.customFetch]: (url, options) => fetch(url.replace(shop.server.url, shop.url), options),
  });
}

export async function newClient(shop, metadata?) {
  return configure(shop, await register(shop, metadata));
}

/** The URL to send the shopper to, and what the client must remember meanwhile. `undefined` leaves a parameter out. */
export async function beginLink(client, parameters = {}) {
  const checks = { pkceCodeVerifier: openid.randomPKCECodeVerifier(), expectedState: openid.randomState() };
  const all = {
    redirect_uri: REDIRECT_URI,
    state: checks.expectedState,
    code_challenge: await openid.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
    code_challenge_method: 'S256',
    ...parameters,
  };
  return { url: openid.buildAuthorizationUrl(client, JSON.parse(JSON.stringify(all))).href, checks };
}

export function allow(visitor, consentPage) {
  return visitor.post(consentPage.path, { allow: /name="allow" value="(\w+)"/.exec(consentPage.text)[1] });
}

/** As far as the shopper's return to the agent. */
export async function consent(visitor, client, parameters?) {
  const { url, checks } = await beginLink(client, parameters);
  return { callback: (await allow(visitor, await visitor.get(url))).leftFor, checks };
}

export async function link(visitor, client, parameters?) {
  const { callback, checks } = await consent(visitor, client, parameters);
  return openid.authorizationCodeGrant(client, callback, checks);
}

/** The HTTP status of a call with this access token. */
export async function statusWith(shop, token, options = {}) {
  return (await shop.agent.send('search_locations', {}, { token, transport: 'rest', ...options })).status;
}
