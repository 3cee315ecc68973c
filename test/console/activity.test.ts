import { beforeAll, expect, test, vi } from 'vitest';
import { buy, CORNER_SHOP } from '../checkout/buying.ts';
import { lines } from '../support/agent.ts';
import { HOME } from '../support/demo.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { ownerOf, StaffClient } from './staff-client.ts';

const shop = useShop(CORNER_SHOP);
let owner: StaffClient;
let admin;
beforeAll(async () => {
  [owner, admin] = [await ownerOf(shop), await shop.admin()];
});

const search = (query) => shop.agent.call('search_catalog', { query });
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 200 });

test('calls are counted, and a failure says why', async () => {
  await Promise.all([
    search('milk'),
    search('penne'),
    shop.agent.call('create_cart', { line_items: lines({ milk: 1 }) }),
  ]);
  await buy(shop.agent, { milk: 1 });
  await shop.agent.send('search_catalog', { query: 7 });
  await eventually(async () => expect((await admin('GET', '/activity/calls?failed=true')).body.calls).toHaveLength(1));
  for (const days of [1, 7]) {
    const { periods, platforms } = (await admin('GET', `/activity?days=${days}`)).body;
    const sum = (series) => periods.reduce((total, period) => total + period[series], 0);
    expect([periods.length, sum('searches'), sum('carts'), sum('orders')]).toEqual([days === 1 ? 24 : 7, 2, 1, 1]);
    expect(platforms).toEqual([{ platform: 'Guest', calls: 7, failures: 1, mean_ms: expect.any(Number) }]);
  }
  expect((await owner.send('/admin/agents?view=failures')).text).toMatch(/invalid_request .*wrong shape. \$\.query/);
});

test('a search that found nothing becomes a synonym, and personal ones are not kept', async () => {
  for (const query of ['jo@example.com', 'call 312 555 0188', 'Zorbly  Fizz', 'zorbly fizz']) await search(query);
  const listed = async () => (await admin('GET', '/activity/empty-searches')).body.searches;
  await eventually(async () => expect(await listed()).toMatchObject([{ query: 'zorbly fizz', searches: 2 }]));
  const vain = await owner.post('/admin/agents?view=searches', 'synonym', { subject: 'zorbly fizz', means: 'leeks' });
  expect(vain.text).toContain('finds nothing in your shop either');
  expect(await listed()).toHaveLength(1);
  await owner.submit('/admin/agents?view=searches', 'synonym', { subject: 'zorbly fizz', means: 'root beer' });
  expect((await search('zorbly fizz')).products[0].id).toBe('soda');
  expect(await listed()).toEqual([]);
});

test('made-up platforms are counted together, and only so many calls are kept', async () => {
  await shop.configure({ agents: { only_approved: true } });
  const failures = async () => (await admin('GET', '/activity/calls?failed=true&limit=1000')).body.calls;
  // Each is turned away by its name, so none of these profiles is fetched.
  for (let index = 0; index < 60; index++) {
    await shop.agent.send(
      'search_catalog',
      { query: 'milk' },
      { profile: `https://agent${index}.invalid/ucp?key=secret` },
    );
  }
  const platforms = async () => (await admin('GET', '/activity')).body.platforms;
  await eventually(async () =>
    expect((await platforms()).find(({ platform }) => platform === 'Others')?.calls).toBe(10),
  );
  expect(JSON.stringify(await failures())).not.toContain('secret');

  const old = {
    at: 1,
    platform: 'Old',
    verified: 0,
    operation: 'get_cart',
    transport: 'mcp',
    outcome: 'not_found',
    microseconds: 1,
    expires_at: Date.now() + 1e6,
  };
  const rows = Array.from({ length: 600 }, (_, index) => ({ ...old, id: `old_${index}` }));
  await shop.database.write((tx) => tx.insertInto('agent_calls').values(rows).execute());
  await shop.agent.send('search_catalog', { query: 'milk' });
  await eventually(async () => expect(await failures()).toHaveLength(500));
  expect((await failures())[0].platform).toBe('Guest');
  expect((await admin('GET', '/activity/calls?failed=false')).body.calls.length).toBeGreaterThan(0);

  // The owner can still try a shop that admits no guests.
  expect((await owner.post('/admin/try', 'try', { items: '- 2 lb penne' })).text).toContain('$6.00');
});

test("a visitor tries a sandbox as a guest or as one of the demo's shoppers, and a real shop not at all", async () => {
  const demo = await shopForTest();
  const visitor = new StaffClient(demo.url);
  expect((await visitor.send('/')).html).toContain('action="/try');
  const tried = await visitor.post('/try', 'try', {
    items: '3 cloves garlic\nqwxzzy',
    shopper: 'scenario-a@example.com',
  });
  expect(tried.text).toMatch(/Delivery to Home.*Nothing was found for “qwxzzy”.*Garlic/);
  expect(tried.text).toContain(HOME);
  await demo.token('private@example.com');
  expect((await visitor.post('/try', 'try', { items: 'milk', shopper: 'private@example.com' })).status).toBe(400);

  const stranger = new StaffClient((await shopForTest({ ...CORNER_SHOP, sandbox: false })).url);
  expect((await stranger.send('/')).html).not.toContain('/try');
  expect((await stranger.post('/try', 'try', { items: 'milk' })).status).toBe(404);
});

test('a visitor who tries too fast is told how long to wait', async () => {
  const settings = { agents: { limits_per_minute: { address: 1 } } };
  const visitor = new StaffClient(
    (await shopForTest({ ...CORNER_SHOP, settings, deployment: { rateLimit: true } })).url,
  );
  const { status, headers } = await visitor.post('/try', 'try', { items: 'milk' });
  expect(status).toBe(429);
  expect(Number(headers.get('retry-after'))).toBeGreaterThan(0);
});
