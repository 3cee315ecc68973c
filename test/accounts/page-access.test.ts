import { beforeAll, expect, test } from 'vitest';
import { digest } from '../../src/secrets.ts';
import { CORNER_SHOP, HOME } from '../checkout/buying.ts';
import { useShop } from '../support/shop.ts';
import { beginLink, link, newClient, visitorAs } from './linking.ts';
import { Visitor } from './visitor.ts';

const shop = useShop(CORNER_SHOP);
const OWNER = 'owner@example.com';
const SAVED = { addresses: [{ id: 'home', name: 'Home', address: HOME, usedAt: 0 }] };
let client;
let ownToken;

beforeAll(async () => {
  client = await newClient(shop);
  ownToken = (await link(await visitorAs(shop, OWNER, SAVED), client)).access_token;
});

async function visitors() {
  const expired = await visitorAs(shop, OWNER);
  const hash = digest(expired.cookies.get('shopper_session /').pair.split('=')[1]);
  await shop.database.write((tx) =>
    tx.updateTable('shopper_sessions').set({ expires_at: 1 }).where('hash', '=', hash).execute(),
  );
  return [new Visitor(shop), new Visitor(shop, { authorization: `Bearer ${ownToken}` }), expired];
}

test.each([
  ['', HOME.street_address],
  ['/export', HOME.street_address],
  ['/address?id=home', HOME.street_address],
  ['/details', 'Phone'],
  ['/password', 'Current password'],
  ['/delete', 'cannot be undone'],
])("/account%s needs the shopper's session, and no token will do", async (path, shown) => {
  for (const visitor of await visitors()) expect((await visitor.get(`/account${path}`)).path).toContain('/sign-in');
  expect((await (await visitorAs(shop, OWNER)).get(`/account${path}`)).text).toContain(shown);
  const { text } = await (await visitorAs(shop, 'other@example.com')).get(`/account${path}`);
  expect(text).not.toMatch(new RegExp(`${HOME.street_address}|${OWNER}`));
});

const forms = ['address?id=home', 'addresses/prefer', 'addresses/remove', 'stores', 'stores/prefer', 'stores/remove'];
test.each([...forms, 'details', 'password', 'verify', 'agents/unlink', 'delete'])(
  'nobody else changes the account by posting to /account/%s',
  async (form) => {
    const admin = await shop.admin();
    const { id } = (await admin('GET', `/shoppers?email=${OWNER}`)).body.shoppers[0];
    const before = (await admin('GET', `/shoppers/${id}`)).body;
    const target = form === 'agents/unlink' ? client.clientMetadata().client_id : form === 'stores' ? 'north' : 'home';
    const request = [`/account/${form}`, { id: target, first_name: 'X', street_address: 'X', postal_code: '1' }];
    for (const visitor of await visitors()) expect((await visitor.post(...request)).path).toContain('/sign-in');
    await (await visitorAs(shop, 'other@example.com')).post(...request);
    for (const headers of [{ 'sec-fetch-site': 'same-site' }, { origin: 'https://other.example' }]) {
      expect((await (await visitorAs(shop, OWNER)).post(...request, headers)).status).toBe(403);
    }
    expect((await admin('GET', `/shoppers/${id}`)).body).toEqual(before);
  },
);

test("the consent page needs the shopper's session", async () => {
  for (const visitor of await visitors()) {
    expect((await visitor.get((await beginLink(client)).url)).path).toContain('/sign-in');
  }
});
