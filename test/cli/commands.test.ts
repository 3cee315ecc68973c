import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { Agent, totalOf } from '../support/agent.ts';
import { GARLIC_CART } from '../support/demo.ts';
import { storageForTest } from '../support/shop.ts';

const FAULT = { code: 1, stderr: expect.stringMatching(/^error: /) };

test('a new shop sells once it has a store and a product, with no restart', { timeout: 240_000 }, async () => {
  const storage = await storageForTest();
  expect((await storage.cli(['serve'])).stderr).toContain('ucp-grocer init');
  const created = await storage.cli([
    'init',
    '--currency',
    'eur',
    '--country',
    'Ireland',
    '--time-zone',
    'Europe/Dublin',
  ]);
  expect(created.stdout).toContain('EUR, IE, Europe/Dublin');
  expect(await storage.cli(['init', '--sandbox'])).toMatchObject(FAULT);
  expect(await storage.cli(['serve', '--demo'])).toMatchObject(FAULT);

  const server = await storage.serve();
  for (const path of ['/healthz', '/readyz']) expect((await fetch(server.url + path)).status).toBe(200);
  await storage.cli(['import', 'stores', storage.file('stores.csv', 'Store code,Business name\nA,Corner')]);
  await storage.cli(['import', 'products', storage.file('products.tsv', 'id\ttitle\tprice\nm\tMilk\t1.29 EUR')]);
  const agent = new Agent(server.url);
  const cart = { line_items: [{ item: { id: 'm' }, quantity: 2 }] };
  await vi.waitFor(async () => expect((await agent.call('create_cart', cart)).currency).toBe('EUR'), 20_000);
  expect(await server.stop()).toBe(0);
});

test('an acknowledged cart, and its idempotency key, outlive a killed server', async () => {
  const storage = await storageForTest();
  const first = await storage.serve(['--demo']);
  const options = { key: 'one', profile: 'https://platform.example/profiles/grocery-agent.json' };
  const cart = await new Agent(first.url).call('create_cart', GARLIC_CART, options);
  await first.stop('SIGKILL');
  const agent = new Agent((await storage.serve(['--demo'])).url);
  expect(totalOf(await agent.call('get_cart', undefined, { id: cart.id }))).toBe(totalOf(cart));
  expect(await agent.call('create_cart', GARLIC_CART, options)).toEqual(cart);
});

describe('init', () => {
  test.each([
    ['--currency', 'dollars'],
    ['--country', 'Atlantis'],
    ['--time-zone', 'Chicago'],
  ])('refuses %s %s, and creates nothing', async (flag, value) => {
    const storage = await storageForTest();
    expect(await storage.cli(['init', flag, value])).toMatchObject({ code: 1, stderr: expect.stringContaining(value) });
    expect((await storage.cli(['init'])).code).toBe(0);
  });
});

test('settings go out and in as YAML, and a faulty file changes nothing', { timeout: 240_000 }, async () => {
  const storage = await storageForTest();
  const exported = async () => (await storage.cli(['settings', 'export', '--demo'])).stdout;
  const load = (input) => storage.cli(['settings', 'import', '-'], { input });
  const before = await exported();
  expect((await load(before)).code).toBe(0);
  for (const [input, cause] of [
    ['name: New\nnmae: New', 'nmae'],
    ['name: New\ncart: {lifetime_days: soon}', 'cart.lifetime_days'],
    ['name: [', 'line 1'],
    ['just words', 'The file must be a mapping'],
    ['', 'The file must be a mapping'],
  ]) {
    expect(await load(input)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(await exported()).toBe(before);
  expect((await load('\uFEFFname: Épicerie\r\n')).code).toBe(0);
  expect(parse(await exported())).toEqual({ ...parse(before), name: 'Épicerie' });
});

test('token prints only a token, with the scopes asked for', async () => {
  const storage = await storageForTest();
  const { url } = await storage.serve(['--demo']);
  const scope = 'dev.ucp.common.location.search:read';
  const { stdout } = await storage.cli(['token', 'Scenario-A@example.com', '--scope', scope]);
  expect(stdout).toMatch(/^\S+\n$/);
  const agent = new Agent(url, { token: stdout.trim() });
  expect((await agent.call('search_locations')).buyer_address_locations).toHaveLength(2);
  expect((await agent.send('create_cart', GARLIC_CART)).status).toBe(403);
  expect(await storage.cli(['token', 'nobody'])).toMatchObject(FAULT);
  expect(await storage.cli(['token', 'a@example.com', '--scope', 'all'])).toMatchObject(FAULT);
});
