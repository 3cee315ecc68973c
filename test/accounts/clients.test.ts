import * as openid from 'openid-client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_UNLINKED_CLIENTS } from '../../src/accounts/clients.ts';
import { SERVER_JOBS } from '../../src/jobs.ts';
import { digest } from '../../src/secrets.ts';
import { ALL_SCOPES, SCOPE } from '../../src/ucp.ts';
import { travelTo } from '../support/clock.ts';
import { profileWith, startLoopbackServer } from '../support/loopback-server.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { beginLink, configure, link, newClient, REDIRECT_URI, register, statusWith, visitorAs } from './linking.ts';

const shop = useShop();
const ALONE = { grant_types: ['client_credentials'] };
const shopper = (at = shop) => visitorAs(at, 'scenario-a@example.com');
const consentPage = async (client) => (await (await shopper()).get((await beginLink(client)).url)).text;

async function post(path, fields, headers = {}) {
  const response = await fetch(shop.url + path, { method: 'POST', body: new URLSearchParams(fields), headers });
  return { status: response.status, ...(await response.json()) };
}

async function newKey() {
  const pair = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign', 'verify']);
  const jwks = { keys: [await crypto.subtle.exportKey('jwk', pair.publicKey)] };
  return { jwks, proof: openid.PrivateKeyJwt(pair.privateKey) };
}

describe('registering', () => {
  test.each([
    [{ redirect_uris: [] }, 'invalid_redirect_uri'],
    [{ redirect_uris: REDIRECT_URI }, 'invalid_redirect_uri'],
    [{ redirect_uris: ['http://agent.example/back'] }, 'invalid_redirect_uri'],
    [{ redirect_uris: ['javascript:alert(1)'] }, 'invalid_redirect_uri'],
    [{ redirect_uris: [`${REDIRECT_URI}#part`] }, 'invalid_redirect_uri'],
    [{ token_endpoint_auth_method: 'client_secret_jwt' }, 'invalid_client_metadata'],
    [{ token_endpoint_auth_method: 'private_key_jwt' }, 'invalid_client_metadata'],
    [{ client_name: 'a\0' }, 'invalid_client_metadata'],
  ])('%j is refused as %s', async (metadata, error) => {
    expect(await register(shop, metadata)).toMatchObject({ status: 400, error });
  });

  test('fields that are null count as left out', async () => {
    expect(await register(shop, { client_name: null, jwks: null })).toMatchObject({ client_name: 'Unnamed agent' });
  });

  test('a client lasts while a shopper links it, and else 30 days', async () => {
    const own = await shopForTest({ empty: true });
    const [idle, unlinked, linked] = await Promise.all([1, 2, 3].map(() => newClient(own, ALONE)));
    const visitor = await shopper(own);
    for (const client of [unlinked, linked]) await link(visitor, client);
    await visitor.post('/account/agents/unlink', { id: unlinked.clientMetadata().client_id });
    async function workingAfter(days) {
      travelTo(Date.now() + days * 86_400_000);
      for (const job of SERVER_JOBS.filter(({ name }) => /expired rows|unlinked clients/.test(name))) {
        await job.run(own.server.services, new AbortController().signal);
      }
      const tries = await Promise.allSettled([idle, unlinked, linked].map((one) => openid.clientCredentialsGrant(one)));
      return tries.map(({ status }) => status === 'fulfilled');
    }
    expect(await workingAfter(0)).toEqual([true, true, true]);
    expect(await workingAfter(31)).toEqual([false, false, true]);
  });

  test('a client is unverified whatever it claims, and its name stays text', async () => {
    const page = await consentPage(await newClient(shop, { client_name: '<b>Gemini\u202e', verified: true }));
    expect(page).toContain('<bdi>&lt;b>Gemini</bdi> <span class="tag">Unverified');
    expect(page).toContain('<strong>agent.example</strong>');
  });

  test('is bounded in size and rate, as are the tokens of such clients', async () => {
    const own = await shopForTest({ deployment: { rateLimit: true } });
    expect((await register(own, { padding: 'x'.repeat(20_000) })).status).toBe(413);
    const client = await newClient(own, ALONE);
    const replies = await Promise.all(Array.from({ length: 60 }, () => register(own)));
    const refused = replies.filter(({ status }) => status === 429);
    expect(refused.map(({ headers }) => headers.has('retry-after'))).toEqual([true]);

    await Promise.all(Array.from({ length: 100 }, () => openid.clientCredentialsGrant(client)));
    const { status, response } = await openid.clientCredentialsGrant(client).catch((error) => error);
    expect([status, response.headers.has('retry-after')]).toEqual([429, true]);
    expect(await statusWith(own, (await link(await shopper(own), client)).access_token)).toBe(200);
  });

  test('at the limit, the oldest client that nobody linked makes room', async () => {
    const own = await shopForTest();
    const [linked, idle] = [await newClient(own), await newClient(own, ALONE)];
    const { refresh_token } = await link(await shopper(own), linked);
    await own.database.write(async (tx) => {
      const row = await tx.selectFrom('oauth_clients').selectAll().where('expires_at', '>', 0).executeTakeFirst();
      for (let start = 0; start < MAX_UNLINKED_CLIENTS; start += 1000) {
        const rows = Array.from({ length: 1000 }, (_, n) => ({
          ...row,
          id: `${start + n}`,
          expires_at: row.expires_at + 1,
        }));
        await tx.insertInto('oauth_clients').values(rows).execute();
      }
    });
    expect((await register(own)).status).toBe(201);
    expect(await own.database.read.selectFrom('oauth_clients').select('id').execute()).toHaveLength(10_001);
    await expect(openid.clientCredentialsGrant(idle)).rejects.toMatchObject({ status: 401 });
    expect(await statusWith(own, (await openid.refreshTokenGrant(linked, refresh_token)).access_token)).toBe(200);
  });
});

describe('a client proves itself', () => {
  test('by its secret, in the header or the body', async () => {
    const registered = await register(shop, ALONE);
    const { client_id, client_secret } = registered;
    for (const method of [openid.ClientSecretBasic, openid.ClientSecretPost]) {
      const tokens = await openid.clientCredentialsGrant(await configure(shop, registered, method(client_secret)));
      expect(tokens.scope).toBe(ALL_SCOPES.join(' '));
    }
    const attempts = [{ client_secret: 'wrong' }, { client_secret: digest(client_secret) }, {}, { client_id: '\0' }];
    for (const attempt of attempts) {
      const fields = { grant_type: 'client_credentials', client_id, ...attempt };
      const refusal = await post('/oauth/token', fields, { accept: 'text/html' });
      expect(refusal.error).toMatch(attempt.client_id ? /^invalid_(client|request)$/ : 'invalid_client');
    }
  });

  test.each(['jwks', 'jwks_uri'])('by a key in its %s, once for each assertion', async (place) => {
    const { jwks, proof } = await newKey();
    const platform = await startLoopbackServer({ '/keys': jwks });
    onTestFinished(() => platform.stop());
    const keys = place === 'jwks' ? { jwks } : { jwks_uri: `${platform.url}/keys` };
    const registered = await register(shop, { ...ALONE, token_endpoint_auth_method: 'private_key_jwt', ...keys });
    expect(registered.client_secret).toBeUndefined();
    const client = await configure(shop, registered, proof);
    expect(await statusWith(shop, (await link(await shopper(), client)).access_token)).toBe(200);

    const fields = new URLSearchParams({ grant_type: 'client_credentials' });
    await proof(client.serverMetadata(), client.clientMetadata(), fields, new Headers());
    const replies = await Promise.all([post('/oauth/token', fields), post('/oauth/token', fields)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401]);
    const impostor = await configure(shop, registered, (await newKey()).proof);
    await expect(openid.clientCredentialsGrant(impostor)).rejects.toMatchObject({ error: 'invalid_client' });
  });

  test('but a real shop fetches no keys from loopback', async () => {
    const own = await shopForTest({ empty: true, sandbox: false });
    const { jwks, proof } = await newKey();
    const platform = await startLoopbackServer({ '/keys': jwks });
    onTestFinished(() => platform.stop());
    const metadata = { ...ALONE, token_endpoint_auth_method: 'private_key_jwt', jwks_uri: `${platform.url}/keys` };
    const client = await configure(own, await register(own, metadata), proof);
    await expect(openid.clientCredentialsGrant(client)).rejects.toMatchObject({
      error: expect.stringMatching('invalid_client'),
    });
    expect(platform.requests).toEqual([]);
  });
});

test("a client's own token holds its scopes, shows no shopper's data and can be revoked", async () => {
  const client = await newClient(shop, ALONE);
  const { access_token: token } = await openid.clientCredentialsGrant(client, { scope: SCOPE.locationSearch });
  expect((await shop.agent.call('search_locations', {}, { token })).buyer_address_locations ?? []).toEqual([]);
  expect((await shop.agent.send('search_catalog', { query: 'milk' }, { token })).status).toBe(403);
  await openid.tokenRevocation(client, token);
  expect(await statusWith(shop, token)).toBe(401);
});

describe('the oauth-client command', () => {
  const cli = (...args) => shop.storage.cli(['oauth-client', ...args]);
  const printed = ({ stdout }) => Object.fromEntries(stdout.split('\n').map((line) => line.split(': ')));

  test('registers a platform, replaces its secret and removes it', async () => {
    const platform = await startLoopbackServer({ '/profile': profileWith(['common.location.search']) });
    onTestFinished(() => platform.stop());
    const profile = `${platform.url}/profile`;
    const uris = ['--redirect-uri', 'https://agent.example/other', '--redirect-uri', REDIRECT_URI];
    const credentials = printed(await cli('create', 'Gemini', ...uris, '--platform', profile));
    const client = await configure(shop, credentials);
    expect(await consentPage(client)).not.toContain('Unverified');
    const tokens = await link(await shopper(), client);
    for (const { access_token } of [tokens, await openid.clientCredentialsGrant(client)]) {
      expect(await statusWith(shop, access_token, { profile })).toBe(200);
      expect(await statusWith(shop, access_token)).toBe(403);
    }
    const { stdout } = await cli('list');
    expect(stdout).toContain(`${credentials.client_id}  "Gemini"  verified  ${profile}`);
    expect(stdout).not.toContain(credentials.client_secret);

    const renewed = await configure(shop, {
      ...credentials,
      ...printed(await cli('new-secret', credentials.client_id)),
    });
    await expect(openid.refreshTokenGrant(client, tokens.refresh_token)).rejects.toMatchObject({ status: 401 });
    const { access_token } = await openid.refreshTokenGrant(renewed, tokens.refresh_token);
    expect(await statusWith(shop, access_token, { profile })).toBe(200);
    expect((await cli('remove', credentials.client_id)).code).toBe(0);
    expect(await statusWith(shop, access_token, { profile })).toBe(401);
  });

  test('vouches for a client that registered itself, and binds the tokens that it has', async () => {
    const client = await newClient(shop);
    const { access_token } = await link(await shopper(), client);
    const options = ['--verified', '--name', 'Larder', '--platform', 'https://agent.example/profile'];
    expect((await cli('update', client.clientMetadata().client_id, ...options)).code).toBe(0);
    expect(await consentPage(client)).toContain('<bdi>Larder</bdi> </h2>');
    expect(await statusWith(shop, access_token)).toBe(403);
  });

  test.each([
    [['create', 'A'], 'Give --redirect-uri'],
    [['create', 'A', '--redirect-uri', 'http://agent.example'], '--redirect-uri must be HTTPS'],
    [['create', 'A', '--redirect-uri', REDIRECT_URI, '--auth', 'private_key_jwt'], '--jwks-uri'],
    [['create', 'A', '--redirect-uri', REDIRECT_URI, '--auth', 'none', '--platform', REDIRECT_URI], 'cannot prove'],
    [['remove', 'client_0'], 'no client with that id'],
  ])('refuses %j', async (args, reason) => {
    expect(await cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  });
});
