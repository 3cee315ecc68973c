import { sql } from 'kysely';
import * as openid from 'openid-client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../src/app.ts';
import { ALL_SCOPES, SCOPE } from '../../src/ucp.ts';
import { BINDINGS } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { shopForTest, TestShop, useShop } from '../support/shop.ts';
import {
  allow,
  beginLink,
  configure,
  consent,
  link,
  newClient,
  REDIRECT_URI,
  register,
  statusWith,
  visitorAs,
} from './linking.ts';
import { Visitor } from './visitor.ts';

const shop = useShop();
const PUBLIC = { token_endpoint_auth_method: 'none' };
const INVALID_GRANT = { error: 'invalid_grant' };
const shopper = (at = shop) => visitorAs(at, 'scenario-a@example.com');
const json = async (path) => (await fetch(shop.url + path)).json();

test('the metadata says what UCP and MCP require', async () => {
  expect(await json('/.well-known/oauth-authorization-server')).toMatchObject({
    issuer: shop.url,
    scopes_supported: ALL_SCOPES,
    code_challenge_methods_supported: ['S256'],
    authorization_response_iss_parameter_supported: true,
    token_endpoint_auth_methods_supported: expect.arrayContaining(['private_key_jwt', 'client_secret_basic']),
  });
  for (const [transport, path] of [
    ['rest', ''],
    ['mcp', '/mcp'],
  ]) {
    const { headers } = await shop.agent.send('search_locations', {}, { transport, token: 'unknown' });
    const [, url] = /resource_metadata="(.*?)"/.exec(headers.get('www-authenticate'));
    const expected = { resource: shop.url + path, authorization_servers: [shop.url] };
    expect(await (await fetch(url)).json()).toMatchObject(expected);
  }
});

test('with require_account, the profile lists every scope and only a shopper is served', async () => {
  const own = await shopForTest({ settings: { agents: { require_account: true } } });
  const { ucp } = await (await fetch(`${own.url}/.well-known/ucp`)).json();
  expect(Object.keys(ucp.capabilities['dev.ucp.common.identity_linking'][0].config.scopes)).toEqual(ALL_SCOPES);
  const client = await newClient(own, { grant_types: ['client_credentials'] });
  for (const token of [undefined, (await openid.clientCredentialsGrant(client)).access_token]) {
    for (const name of Object.keys(BINDINGS)) {
      const { status, error } = await own.agent.send(name, {}, { id: 'any', token });
      expect([status, error.code]).toEqual([401, 'identity_required']);
    }
  }
  expect(await statusWith(own, (await link(await shopper(own), client)).access_token)).toBe(200);
});

describe('asking for a link', () => {
  test.each([
    [undefined, ALL_SCOPES],
    ['openid offline_access', ALL_SCOPES],
    [SCOPE.cart, [SCOPE.cart]],
    [`openid ${SCOPE.cart} com.example:other ${SCOPE.orderRead}`, [SCOPE.cart, SCOPE.orderRead]],
  ])('scope %s gives its tokens, always with one for refreshing', async (scope, given) => {
    const client = await newClient(shop);
    const tokens = await link(await shopper(), client, { scope });
    expect((await openid.refreshTokenGrant(client, tokens.refresh_token, scope && { scope })).scope).toBe(tokens.scope);
    expect(tokens.scope.split(' ').sort()).toEqual(given.toSorted());
    expect(tokens).toMatchObject({ token_type: 'bearer', expires_in: 3600, refresh_token: expect.any(String) });
    expect(tokens.id_token).toBeUndefined();
    expect(await statusWith(shop, tokens.access_token)).toBe(given === ALL_SCOPES ? 200 : 403);
  });

  test.each([
    [{ code_challenge: undefined, code_challenge_method: undefined }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ response_type: 'token' }, 'unsupported_response_type'],
    [{ scope: 'com.example:other' }, 'invalid_scope'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
    [{ prompt: 'none' }, 'login_required'],
  ])('%j is sent back as %s', async (parameters, error) => {
    const { url, checks } = await beginLink(await newClient(shop), parameters);
    const { leftFor } = await (await shopper()).get(url);
    const answer = Object.fromEntries(new URLSearchParams(leftFor.search || leftFor.hash.slice(1)));
    expect(answer).toMatchObject({ error, state: checks.expectedState, iss: shop.url });
  });

  test.each([
    [REDIRECT_URI, `${REDIRECT_URI}/more`, 400],
    [REDIRECT_URI, `${REDIRECT_URI}?more`, 400],
    [REDIRECT_URI, 'https://agent.example:444/callback', 400],
    ['http://localhost:1/back', 'http://localhost:2/back', 400],
    ['http://localhost:1/back', 'http://localhost:1/back', 200],
    ['http://127.0.0.1:1/back', 'http://127.0.0.1:2/back', 200],
    ['http://[::1]/back', 'http://[::1]:2/back', 200],
    ['pantry://linked', 'pantry://linked', 200],
  ])('with %s registered, %s gives a page with status %i', async (registered, redirect_uri, status) => {
    const { url } = await beginLink(await newClient(shop, { redirect_uris: [registered] }), { redirect_uri });
    expect((await (await shopper()).get(url)).status).toBe(status);
  });

  test.each(['nobody', '%00', ''])('the client "%s" is refused on a page', async (id) => {
    const page = await new Visitor(shop).get(`/oauth/authorize?client_id=${id}&redirect_uri=${REDIRECT_URI}`);
    expect([page.status, page.headers.get('content-type')]).toEqual([400, 'text/html; charset=utf-8']);
  });

  test('the shopper can cancel', async () => {
    const [visitor, client] = [await shopper(), await newClient(shop)];
    const { url, checks } = await beginLink(client);
    const { leftFor } = await visitor.post((await visitor.get(url)).path, { cancel: 'yes' });
    await expect(openid.authorizationCodeGrant(client, leftFor, checks)).rejects.toMatchObject({
      error: 'access_denied',
    });
  });

  test('consent counts once, from the browser that began, for the shopper who was shown it', async () => {
    const visitor = await shopper();
    const page = await visitor.get((await beginLink(await newClient(shop))).url);
    expect((await allow(await shopper(), page)).status).toBe(400);
    const fields = { allow: /value="(shopper_\w+)"/.exec(page.text)[1] };
    expect((await visitor.post(page.path, fields, { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
    expect((await visitor.post(page.path, { allow: 'shopper_other' })).text).toContain('Link your account');
    expect((await allow(visitor, page)).leftFor.searchParams.has('code')).toBe(true);
    expect((await allow(visitor, page)).status).toBe(400);
  });

  test('one browser links two shoppers in turn, and is asked each time', async () => {
    const [visitor, client] = [await shopper(), await newClient(shop)];
    const addressesOf = async ({ access_token: token }) =>
      (await shop.agent.call('search_locations', {}, { token })).buyer_address_locations.length;
    expect(await addressesOf(await link(visitor, client))).toBe(2);
    await visitor.post('/account/sign-up', { email: 'second@example.com', password: 'long enough' });
    expect(await addressesOf(await link(visitor, client, { prompt: 'login consent' }))).toBe(0);
  });
});

describe('a code', () => {
  test('needs its verifier, its client and its redirect URI', async () => {
    const client = await newClient(shop);
    const { callback, checks } = await consent(await shopper(), client);
    const attempts = [
      [client, callback, { ...checks, pkceCodeVerifier: openid.randomPKCECodeVerifier() }],
      [await newClient(shop), callback, checks],
      [client, new URL(`https://agent.example/other${callback.search}`), checks],
    ];
    for (const attempt of attempts)
      await expect(openid.authorizationCodeGrant(...attempt)).rejects.toMatchObject(INVALID_GRANT);
    const tokens = await openid.authorizationCodeGrant(client, callback, checks, { resource: `${shop.url}/mcp` });
    expect(await statusWith(shop, tokens.access_token)).toBe(200);
  });

  test('used again, ends what it gave', async () => {
    const client = await newClient(shop);
    const { callback, checks } = await consent(await shopper(), client);
    const tokens = await openid.authorizationCodeGrant(client, callback, checks);
    await expect(openid.authorizationCodeGrant(client, callback, checks)).rejects.toMatchObject(INVALID_GRANT);
    expect(await statusWith(shop, tokens.access_token)).toBe(401);
  });

  test('used many times at once, works once at most', async () => {
    const client = await newClient(shop);
    const { callback, checks } = await consent(await shopper(), client);
    const uses = Array.from({ length: 8 }, () =>
      openid.authorizationCodeGrant(client, callback, checks).catch((e) => e),
    );
    const refused = (await Promise.all(uses)).filter(({ error }) => error === 'invalid_grant');
    expect(refused.length).toBeGreaterThanOrEqual(7);
  });

  test('lasts ten minutes', async () => {
    const client = await newClient(shop);
    const { callback, checks } = await consent(await shopper(), client);
    travelTo(Date.now() + 601_000);
    await expect(openid.authorizationCodeGrant(client, callback, checks)).rejects.toMatchObject(INVALID_GRANT);
  });
});

describe('refreshing', () => {
  test.each([
    ['a client with a secret stays linked', {}, 200],
    ['a public client is unlinked', PUBLIC, 401],
  ])('a token is good until its successor is used; if it comes after that, %s', async (_, metadata, status) => {
    const client = await newClient(shop, metadata);
    const refresh = ({ refresh_token }) => openid.refreshTokenGrant(client, refresh_token);
    const first = await link(await shopper(), client);
    const [second] = await Promise.all([refresh(first), refresh(first), refresh(first)]);
    const third = await refresh(second);
    for (const { access_token } of [first, second, third]) expect(await statusWith(shop, access_token)).toBe(200);
    await expect(refresh(first)).rejects.toMatchObject(INVALID_GRANT);
    expect(await statusWith(shop, third.access_token)).toBe(status);
  });

  test('can narrow the scopes, but not widen them or name another server', async () => {
    const client = await newClient(shop);
    const { refresh_token } = await link(await shopper(), client, { scope: `${SCOPE.cart} ${SCOPE.locationSearch}` });
    const refresh = (parameters) => openid.refreshTokenGrant(client, refresh_token, parameters);
    expect(await statusWith(shop, (await refresh({ scope: SCOPE.cart })).access_token)).toBe(403);
    await expect(refresh({ scope: SCOPE.checkout })).rejects.toMatchObject({ error: 'invalid_scope' });
    await expect(refresh({ resource: 'https://other.example' })).rejects.toMatchObject({ error: 'invalid_target' });
    expect(await statusWith(shop, (await refresh({})).access_token)).toBe(200);
  });

  test('keeps a link for as long as it is used once a year', async () => {
    const own = await shopForTest();
    const client = await newClient(own);
    let tokens = await link(await shopper(own), client);
    for (const _year of [1, 2]) {
      travelTo(Date.now() + 360 * 86_400_000);
      expect(await statusWith(own, tokens.access_token)).toBe(401);
      tokens = await openid.refreshTokenGrant(client, tokens.refresh_token);
      expect(await statusWith(own, tokens.access_token)).toBe(200);
    }
    travelTo(Date.now() + 366 * 86_400_000);
    await expect(openid.refreshTokenGrant(client, tokens.refresh_token)).rejects.toMatchObject(INVALID_GRANT);
  });
});

test('a link begun on one node ends on another, and revoking holds on both at once', async () => {
  const server = await startServer({ ...shop.storage, port: 0, publicUrl: shop.url, logLevel: 'error' });
  onTestFinished(() => server.close());
  const other = new TestShop(shop.storage, server);
  const registered = await register(shop);
  const client = await configure(other, registered);
  const first = await link(await shopper(), client);
  const second = await openid.refreshTokenGrant(client, first.refresh_token);
  const statuses = () => Promise.all([first, second].map(({ access_token }) => statusWith(shop, access_token)));

  for (const token of [first.access_token, first.refresh_token, 'unknown']) {
    await openid.tokenRevocation(await newClient(shop), token);
  }
  expect(await statuses()).toEqual([200, 200]);
  await openid.tokenRevocation(client, first.access_token);
  expect(await statuses()).toEqual([401, 200]);
  await openid.tokenRevocation(client, second.refresh_token);
  expect(await statuses()).toEqual([401, 401]);
  await expect(openid.refreshTokenGrant(client, first.refresh_token)).rejects.toMatchObject(INVALID_GRANT);
});

test('behind a proxy, every URL and cookie is for the public URL', async () => {
  const own = await shopForTest({ deployment: { publicUrl: 'https://shop.example.com' } });
  const visitor = new Visitor(own, { 'x-forwarded-host': 'other.example' });
  await visitor.post('/account/sign-up', { email: 'proxy@example.com', password: 'long enough' });
  expect(await statusWith(own, (await link(visitor, await newClient(own))).access_token)).toBe(200);
  for (const { line } of visitor.cookies.values()) expect(line).toMatch(/^(?=.*; secure)(?=.*; httponly)/i);
});

test('the database holds no secret, code, token or password', async () => {
  const visitor = new Visitor(shop);
  await visitor.post('/account/sign-up', { email: 'hashed@example.com', password: 'correct horse' });
  const registered = await register(shop);
  const client = await configure(shop, registered);
  const { callback, checks } = await consent(visitor, client);
  const { access_token, refresh_token } = await openid.authorizationCodeGrant(client, callback, checks);
  let stored = '';
  for (const { name } of await shop.database.read.introspection.getTables()) {
    stored += JSON.stringify((await sql`select * from ${sql.table(name)}`.execute(shop.database.read)).rows);
  }
  expect(stored).toContain('hashed@example.com');
  const session = visitor.cookies.get('shopper_session /').pair.split('=')[1];
  const code = callback.searchParams.get('code');
  for (const secret of ['correct horse', session, registered.client_secret, code, access_token, refresh_token]) {
    expect(stored).not.toContain(secret);
  }
});
