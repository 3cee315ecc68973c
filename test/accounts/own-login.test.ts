import { expect, test } from 'vitest';
import { savePassword } from '../../src/accounts/passwords.ts';
import { CLARK, shopForTest } from '../support/shop.ts';
import { link, newClient } from './linking.ts';
import { shopWithOwnLogin } from './own-provider.ts';
import { Visitor } from './visitor.ts';

const A = 'scenario-a@example.com';
const ADDRESS = { street_address: '1 W Main St', postal_code: '60614' };

/** Gives the URL with which the provider sends the browser back. */
async function signInAt(issuer, visitor, sub) {
  const there = new Visitor({ url: issuer, server: { url: issuer } });
  const form = await there.get((await visitor.get('/account')).leftFor);
  return (await there.post(form.path, { sub })).leftFor;
}

async function signIn({ shop, issuer }, sub) {
  const visitor = new Visitor(shop);
  await visitor.get(await signInAt(issuer, visitor, sub));
  return { visitor, account: JSON.parse((await visitor.get('/account/export')).text).account };
}

test.each([
  ['from UserInfo, with the secret in a header', { clientAuthMethods: ['client_secret_basic'] }],
  ['from the ID token, with the secret in the body', { conformIdTokenClaims: false }],
])("the chain's systems set a shopper up, who then signs in and gets a name %s", async (_, configuration) => {
  const chain = await shopWithOwnLogin({ 'auth0|7/1': { email: 'ann@example.com', given_name: 'Ann' } }, configuration);
  const admin = await chain.shop.admin(['shoppers']);
  const path = `/logins/${encodeURIComponent('auth0|7/1')}`;
  expect((await admin('GET', path)).status).toBe(404);
  const saved = { is_member: true, addresses: [{ id: 'crm-1', address: ADDRESS }], stores: [{ id: CLARK }] };
  const { body } = await admin('PUT', path, saved);
  const { visitor, account } = await signIn(chain, 'auth0|7/1');
  expect(account).toMatchObject({ ...saved, id: body.id, first_name: 'Ann' });

  const { access_token: token } = await link(visitor, await newClient(chain.shop));
  expect(await chain.shop.agent.call('search_locations', {}, { token })).toMatchObject({
    locations: [{ id: CLARK }],
    buyer_address_locations: [{ id: 'crm-1', address: ADDRESS }],
  });
  expect((await admin('GET', path)).body.agents).toMatchObject([{ name: 'Pantry', verified: false }]);
  expect((await admin('PUT', path, { email: A })).status).toBe(409);
});

test('a login joins an account only by an address that both sides have verified, and only the first does', async () => {
  const chain = await shopWithOwnLogin({
    unsaid: { email: A },
    unverified: { email: A, email_verified: false },
    first: { email: A.toUpperCase(), email_verified: true },
    second: { email: A, email_verified: true },
    owner: { email: 'squatted@example.com', email_verified: true },
  });
  const addressesOf = async (sub) => (await signIn(chain, sub)).account.addresses.length;
  const counts = [];
  for (const sub of ['unsaid', 'unverified', 'first', 'second', 'first']) counts.push(await addressesOf(sub));
  expect(counts).toEqual([0, 0, 2, 0, 2]);

  const admin = await chain.shop.admin();
  const { body } = await admin('POST', '/shoppers', { email: 'squatted@example.com' });
  await chain.shop.database.write((tx) => savePassword(tx, body.id, { hash: 'earlier', isEmailVerified: false }));
  expect((await signIn(chain, 'owner')).account.id).not.toBe(body.id);
});

test('the way back works once, in the browser that left', async () => {
  const { shop, issuer } = await shopWithOwnLogin({ ann: {} });
  const [visitor, other] = [new Visitor(shop), new Visitor(shop)];
  expect((await visitor.get(await signInAt(issuer, visitor, 'nobody'))).status).toBe(403);
  const callback = await signInAt(issuer, visitor, 'ann');
  await other.get('/account');
  expect((await other.get(callback)).status).toBe(400);
  expect((await visitor.get(callback)).path).toBe('/account');
  expect((await visitor.get(callback)).status).toBe(400);
  expect((await visitor.post('/account/sign-out')).leftFor.searchParams.get('prompt')).toBe('login');
});

test('there is no way in by password, and a provider that is down gives a page', async () => {
  const { shop, server } = await shopWithOwnLogin({});
  server.removeAllListeners('request').on('request', (_request, response) => response.writeHead(503).end());
  const visitor = new Visitor(shop);
  for (const page of ['sign-in', 'sign-up', 'reset', 'password']) {
    expect((await visitor.post(`/account/${page}`)).status).toBe(404);
  }
  expect(await visitor.get('/account')).toMatchObject({ status: 502, text: expect.stringContaining('Try again') });
});

test("a deleted shopper's subject is not left in the record of changes", async () => {
  const admin = await (await shopWithOwnLogin({})).shop.admin();
  const { id } = (await admin('PUT', '/logins/ann@example.com', { is_member: true })).body;
  await admin('DELETE', `/shoppers/${id}`);
  const { changes } = (await admin('GET', '/changes')).body;
  expect(changes).toContainEqual(expect.objectContaining({ action: 'set_shopper_by_login', detail: id }));
  expect(JSON.stringify(changes)).not.toContain('ann@example.com');
});

test('subjects mean nothing to a shop without a login of its own', async () => {
  const admin = await (await shopForTest({ empty: true })).admin();
  expect((await admin('PUT', '/logins/ann', {})).body.content).toContain('--login-issuer');
});
