import { beforeAll, describe, expect, test } from 'vitest';
import { SCREENS } from '../../src/console/screens/index.ts';
import { firstOwnerLink } from '../../src/staff/links.ts';
import { buy, CORNER_SHOP } from '../checkout/buying.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { linkIn, OWNER, ownerOf, pickerOf, StaffClient } from './staff-client.ts';

test('the first link creates one owner, and no link makes a second', async () => {
  const shop = await shopForTest({ empty: true });
  const [link, otherNodesLink] = [
    await firstOwnerLink(shop.database, shop.url),
    await firstOwnerLink(shop.database, shop.url),
  ];
  const client = new StaffClient(shop.url);
  expect((await client.send('/admin/sign-in')).text).toContain('no owner yet');
  const weak = await client.post(link, 'join', { ...OWNER, password: 'short' });
  expect(weak.status).toBe(400);
  expect(weak.html).toContain(OWNER.email);

  const race = await Promise.all([
    client.post(link, 'join', OWNER),
    new StaffClient(shop.url).post(otherNodesLink, 'join', { ...OWNER, email: 'other@example.com' }),
  ]);
  expect(race.map(({ status }) => status).sort()).toEqual([303, 404]);
  expect((await client.send(link)).status).toBe(404);
  expect(await firstOwnerLink(shop.database, shop.url)).toBeUndefined();
});

describe('with an owner and a picker', () => {
  const shop = useShop(CORNER_SHOP);
  let [owner, picker]: StaffClient[] = [];
  beforeAll(async () => {
    owner = await ownerOf(shop);
    picker = await pickerOf(owner, ['south']);
  });
  const staffList = async () => (await (await shop.admin())('GET', '/staff')).body.staff;

  /** Every way in to every screen. */
  const requests = SCREENS.flatMap(({ path, actions, receive }) =>
    ['GET', actions && 'POST', receive && 'PUT'].filter(Boolean).map((method) => ({ method, path })),
  );
  async function openTo(client, refusal) {
    const open = new Set();
    for (const { method, path } of requests) {
      const answer = await client.send(path.replace(/:\w+/g, 'x'), { method });
      if (!refusal(answer)) open.add(path);
    }
    return [...open];
  }
  const PUBLIC = ['/admin/sign-in', '/admin/welcome/:secret', '/try'];

  test('a stranger is sent to sign in', async () => {
    const open = await openTo(new StaffClient(shop.url), ({ location }) => location?.startsWith('/admin/sign-in'));
    expect(open).toEqual(PUBLIC);
  });

  test('a picker reaches orders and their own account, and nothing else', async () => {
    const open = await openTo(picker, ({ status }) => status === 403);
    const orders = ['', '/:id', '/:id/lines/:line', '/:id/refund', '/:id/slip'].map((path) => `/admin/orders${path}`);
    expect(open.sort()).toEqual([...PUBLIC, '/admin', '/admin/account', ...orders].sort());
  });

  test("a picker can neither see nor change another store's order", async () => {
    const { order: north } = await buy(shop.agent, { milk: 1 }, { context: { location: 'north' } });
    const { order: south } = await buy(shop.agent, { milk: 1 }, { context: { location: 'south' } });
    for (const query of ['', '?store=north', '?view=all&store=north']) {
      const { html } = await picker.send(`/admin/orders${query}`);
      expect([html.includes(north.id), html.includes(south.id)]).toEqual([false, true]);
    }
    for (const { path, actions = {} } of SCREENS.filter(({ path }) => path.startsWith('/admin/orders/:id'))) {
      const address = path.replace(':id', north.id).replace(':line', 'line_1');
      expect((await picker.send(address)).status).toBe(404);
      for (const action of Object.keys(actions)) {
        expect((await picker.post(address, action, { subject: 'canceled' })).status).toBe(404);
      }
    }
    expect((await (await shop.admin())('GET', `/orders/${north.id}`)).body.status).toBe('placed');
    expect((await picker.submit(`/admin/orders/${south.id}`, 'status', { subject: 'ready' })).text).toContain(
      'is ready',
    );
  });

  test('a picker with several stores sees the orders of all of them, and of no other', async () => {
    const stores = 'Store code,Business name\na,A\nb,B\nc,C';
    const chain = await shopForTest({ ...CORNER_SHOP, stores, inventory: undefined });
    const client = await pickerOf(await ownerOf(chain), ['a', 'b']);
    const ids = [];
    for (const location of 'abc') ids.push((await buy(chain.agent, { milk: 1 }, { context: { location } })).order.id);
    const seen = async (query) => {
      const { html } = await client.send(`/admin/orders${query}`);
      return ids.map((id) => html.includes(id));
    };
    for (const query of ['', '?view=all', '?store=c']) expect(await seen(query)).toEqual([true, true, false]);
    expect(await seen('?store=b')).toEqual([false, true, false]);
  });

  test.each([
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { origin: 'https://other.example' },
  ])('a form sent with %o changes nothing', async (headers) => {
    const fields = { name: 'Forged', email: 'forged@example.com', role: 'owner' };
    expect((await owner.post('/admin/staff/new', 'save', fields, headers)).status).toBe(403);
    expect((await owner.send('/admin/import?kind=products', { method: 'PUT', body: 'id', headers })).status).toBe(403);
    expect(JSON.stringify(await staffList())).not.toContain('Forged');
  });

  test('pages allow no inline script, and a session is no key to the API', async () => {
    const policy = (await owner.send('/admin')).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none';.* script-src 'self';.* frame-ancestors 'none'/);
    expect(policy).not.toContain('unsafe');
    expect((await owner.send('/admin/api/settings')).status).toBe(401);
  });

  test('signing in leads back only to the console, and signing out ends the session', async () => {
    const client = new StaffClient(shop.url);
    expect((await client.post('/admin/sign-in', 'sign-in', { ...OWNER, password: 'not the password' })).status).toBe(
      400,
    );
    expect((await client.post('/admin/sign-in?next=//other.example', 'sign-in', OWNER)).location).toBe('/admin');
    const signedIn = await client.post('/admin/sign-in?next=/admin/stores', 'sign-in', OWNER);
    expect(signedIn.location).toBe('/admin/stores');
    expect(signedIn.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    const cookie = `staff_session=${client.cookies.get('staff_session')}`;
    await client.submit('/admin/account', 'sign-out');
    expect((await client.send('/admin/stores', { headers: { cookie } })).status).toBe(303);
  });

  test('guessing is throttled', async () => {
    const guess = () =>
      new StaffClient(shop.url).post('/admin/sign-in', 'sign-in', { email: 'nobody@example.com', password: 'guess' });
    const refused = (await Promise.all(Array.from({ length: 11 }, guess))).filter(({ status }) => status === 429);
    expect(refused).toHaveLength(1);
    expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test('a new password or a removal signs a person out, and the last owner stays', async () => {
    const leaver = await pickerOf(owner, ['north'], 'leaver@example.com');
    const idOf = async (email) => (await staffList()).find((member) => member.email === email).id;
    const path = `/admin/staff/${await idOf('leaver@example.com')}`;
    const newPhone = new StaffClient(shop.url);
    await newPhone.submit(linkIn(await owner.post(path, 'link')), 'join', { password: 'another long password' });
    expect((await leaver.send('/admin/orders')).status).toBe(303);
    expect((await newPhone.send('/admin/orders')).status).toBe(200);
    await owner.submit(path, 'remove');
    expect((await newPhone.send('/admin/orders')).status).toBe(303);

    const own = `/admin/staff/${await idOf(OWNER.email)}`;
    expect((await owner.post(own, 'remove')).text).toContain('needs an owner');
    expect((await owner.post(own, 'save', { ...OWNER, role: 'picker', stores: 'north' })).status).toBe(409);
  });

  test('a key works within its scopes until it is revoked, and its changes are recorded', async () => {
    const created = await owner.post('/admin/keys', 'create', { name: 'Till', scopes: 'settings' });
    const [secret, id] = [/ugk_\w+/.exec(created.text)[0], /Till (key_\w+)/.exec(created.text)[1]];
    const call = async (method, path, body?) =>
      (await fetch(`${shop.url}/admin/api${path}`, { method, body, headers: { authorization: `Bearer ${secret}` } }))
        .status;
    expect(await call('PATCH', '/settings', '{"name":"Renamed"}')).toBe(200);
    expect(await call('GET', '/staff')).toBe(403);
    await owner.submit('/admin/keys', 'revoke', { subject: id });
    expect(await call('GET', '/settings')).toBe(401);
    const { text } = await owner.send('/admin/changes');
    expect(text).toContain(`name: Grocery → Renamed Till (${id})`);
    expect(text).toContain(`Revoked an API key ${id} Test Owner (owner@example.com)`);
    expect(text).not.toContain(secret);
  });
});
