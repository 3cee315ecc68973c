import { describe, expect, test } from 'vitest';
import { BUYER, buy, readyCheckout } from '../checkout/buying.ts';
import { GARLIC, GARLIC_CART } from '../support/demo.ts';
import { CLARK, HALSTED, useShop } from '../support/shop.ts';
import { link, newClient, statusWith, visitorAs } from './linking.ts';
import { Visitor } from './visitor.ts';

const shop = useShop();
const address = { street_address: '1 W Main St', postal_code: '60614' };
const admin = async (...request) => (await shop.admin(['shoppers']))(...request);
const create = async (email, details) => (await admin('POST', '/shoppers', { email, ...details })).body;
const accountOf = async (visitor) => JSON.parse((await visitor.get('/account/export')).text).account;

describe('the admin API', () => {
  test('changes only what is given, and an address that is sent again keeps its id', async () => {
    const details = { first_name: 'Ann', phone: '555', addresses: [{ address }], stores: [{ id: CLARK }] };
    const { id, addresses } = await create('Ann@Example.com', details);
    const changes = {
      phone: null,
      is_member: true,
      addresses: [{ address }, { name: 'Work', address, preferred: true }],
    };
    const { body } = await admin('PATCH', `/shoppers/${id}`, changes);
    expect(body).toMatchObject({
      email: 'ann@example.com',
      first_name: 'Ann',
      is_member: true,
      stores: [{ id: CLARK }],
    });
    expect([body.phone, body.addresses[0].name, body.addresses[1]]).toEqual([undefined, 'Work', addresses[0]]);
    expect((await admin('GET', `/shoppers/${id}`)).body).toEqual(body);
    expect((await admin('POST', '/shoppers', { email: 'ann@example.com' })).status).toBe(409);
  });

  test.each([
    [{ email: 'nobody' }, '$.email'],
    [{ member: true }, '$.member'],
    [{ stores: [{ id: 'closed' }] }, '$.stores[0].id'],
    [{ stores: [{ id: CLARK }, { id: CLARK }] }, '$.stores[1]'],
    [{ stores: [CLARK, HALSTED].map((id) => ({ id, preferred: true })) }, '$.stores[1].preferred'],
    [{ addresses: [{ address: { ...address, postal_code: ' ' } }] }, '$.addresses[0].address.postal_code'],
    [{ addresses: [{ address: { ...address, address_country: 'Narnia' } }] }, '$.addresses[0].address.address_country'],
  ])('refuses %j, and saves nothing', async (details, path) => {
    const { status, body } = await admin('POST', '/shoppers', { email: 'refused@example.com', ...details });
    expect([status, body.content.split(' ')[0]]).toEqual([400, path]);
    expect((await admin('GET', '/shoppers?email=refused@example.com')).body.shoppers).toEqual([]);
  });

  test('pages through shoppers, and finds one by address', async () => {
    const { shoppers } = (await admin('GET', '/shoppers')).body;
    const page = await admin('GET', `/shoppers?limit=1&after=${shoppers[0].id}`);
    expect(page.body).toEqual({ shoppers: [shoppers[1]], has_more: true });
    const found = await admin('GET', '/shoppers?email=SCENARIO-B@example.com');
    expect(found.body.shoppers).toMatchObject([{ email: 'scenario-b@example.com' }]);
  });

  test("ends a shopper's access, exports them and deletes them", async () => {
    const { id } = await create('leaving@example.com');
    const visitor = await visitorAs(shop, 'leaving@example.com');
    const { access_token: token } = await link(visitor, await newClient(shop));
    const cart = await shop.agent.call('create_cart', GARLIC_CART, { token });
    const { order } = await buy(shop.agent.with({ token }), { [GARLIC]: 1 });
    expect((await admin('GET', `/shoppers/${id}/export`)).body).toMatchObject({
      account: { id, agents: [{ name: 'Pantry' }] },
      carts: [{ id: cart.id }],
      orders: [{ id: order.id, buyer: BUYER }],
    });
    expect((await admin('DELETE', `/shoppers/${id}/access`)).status).toBe(204);
    expect([await statusWith(shop, token), (await visitor.get('/account')).path]).toEqual([401, '/account/sign-in']);
    for (const status of [204, 404]) expect((await admin('DELETE', `/shoppers/${id}`)).status).toBe(status);
    expect((await fetch(cart.continue_url)).status).toBe(404);
    const staff = await shop.admin(['orders']);
    await staff('POST', `/orders/${order.id}/status`, { status: 'canceled' });
    const { body } = await staff('GET', `/orders/${order.id}`);
    expect(body).toMatchObject({ id: order.id, status: 'canceled' });
    expect(JSON.stringify(body)).not.toMatch(/buyer@example.com|shopper_\w{20}/);
  });

  test('exports a checkout, and deletes the replies stored for that shopper alone', async () => {
    const tablesHolding = async (text) => {
      const found = [];
      for (const table of ['checkouts', 'idempotency_keys']) {
        const rows = await shop.database.read.selectFrom(table).selectAll().execute();
        if (JSON.stringify(rows).includes(text)) found.push(table);
      }
      return found;
    };
    const checkOutAs = async (email) => {
      const { id } = await create(email);
      const agent = shop.agent.with({ token: await shop.token(email) });
      const checkout = await readyCheckout(agent, { [GARLIC]: 1 }, { buyer: { email } });
      await agent.call('cancel_checkout', undefined, { id: checkout.id });
      return { id, checkout };
    };
    const { id, checkout } = await checkOutAs('gone@example.com');
    await checkOutAs('staying@example.com');
    const { body } = await admin('GET', `/shoppers/${id}/export`);
    expect(body.checkouts).toMatchObject([{ id: checkout.id, buyer: { email: 'gone@example.com' } }]);
    expect(JSON.stringify(body)).not.toContain(checkout.continue_url.slice(-16));

    await admin('DELETE', `/shoppers/${id}`);
    expect(await tablesHolding('gone@example.com')).toEqual([]);
    expect(await tablesHolding('staying@example.com')).toEqual(['checkouts', 'idempotency_keys']);
  });

  test('needs a key with the scope, and is described in OpenAPI', async () => {
    const { paths } = await (await fetch(`${shop.url}/admin/api/openapi.json`)).json();
    const routes = Object.entries(paths).filter(([path]) => /^\/(shoppers|logins)/.test(path));
    const calls = routes.flatMap(([path, methods]) => Object.keys(methods).map((name) => [name.toUpperCase(), path]));
    expect(calls).toHaveLength(9);
    const otherKey = await shop.admin(['catalog', 'orders', 'settings']);
    for (const [method, path] of calls) {
      expect((await otherKey(method, path)).status).toBe(403);
      expect((await fetch(`${shop.url}/admin/api${path}`, { method })).status).toBe(401);
    }
  });
});

describe('the account page', () => {
  test('shows a refused form again with what was typed, and saves a doubled one once', async () => {
    const visitor = await visitorAs(shop, 'typist@example.com');
    const { status, text } = await visitor.post('/account/address', { ...address, address_country: 'Narnia' });
    expect([status, text.includes('Country must be'), text.includes('value="1 W Main St"')]).toEqual([400, true, true]);
    await Promise.all([visitor.post('/account/address', address), visitor.post('/account/address', address)]);
    const { addresses } = await accountOf(visitor);
    expect(addresses).toMatchObject([{ name: '1 W Main St' }]);
    await visitor.post('/account/addresses/remove', { id: addresses[0].id });
    expect((await accountOf(visitor)).addresses).toEqual([]);
    expect((await visitor.post(`/account/address?id=${addresses[0].id}`, address)).text).toContain('no longer saved');
    expect((await visitor.post('/account/stores', { id: 'closed' })).text).toContain('Choose one of the stores');
  });

  test('sets a name, and never a membership', async () => {
    const visitor = await visitorAs(shop, 'hopeful@example.com');
    await visitor.post('/account/details', { first_name: ' Bo ', is_member: 'true', member_number: '1' });
    const { first_name, is_member, member_number } = await accountOf(visitor);
    expect([first_name, is_member, member_number]).toEqual(['Bo', false, undefined]);
  });

  test('lists an agent once and unlinks all its links, but not those of other shoppers', async () => {
    const [one, two] = [await visitorAs(shop, 'one@example.com'), await visitorAs(shop, 'two@example.com')];
    const client = await newClient(shop);
    const links = [await link(one, client), await link(one, client), await link(two, client)];
    expect((await accountOf(one)).agents).toHaveLength(1);
    await one.post('/account/agents/unlink', { id: client.clientMetadata().client_id });
    expect(await Promise.all(links.map(({ access_token }) => statusWith(shop, access_token)))).toEqual([401, 401, 200]);
  });

  test('deletes an account only with its password, and never a demo shopper', async () => {
    const visitor = new Visitor(shop);
    await visitor.post('/account/sign-up', { email: 'kept@example.com', password: 'long enough' });
    expect((await visitor.post('/account/delete', { password: 'wrong' })).status).toBe(400);
    const { id } = await accountOf(visitor);
    expect((await new Visitor(shop).post('/account/sign-in', { demo: id })).status).toBe(400);
    expect((await (await visitorAs(shop, 'scenario-c@example.com')).post('/account/delete')).status).toBe(400);
  });
});
