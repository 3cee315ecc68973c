import { describe, expect, onTestFinished, test } from 'vitest';
import { writeShopFiles } from '../../bench/support/shop-files.ts';
import { RECIPE } from '../support/demo.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { freePort } from '../support/postgres.ts';
import { present } from '../support/presence.ts';
import { runCli } from '../support/processes.ts';
import { HALSTED, storageForTest, useShop } from '../support/shop.ts';

const shop = useShop();
const buy = (...args) => runCli(['shop', shop.url, ...args]);

test('the demo says what to try next, and that buys the recipe and gives a link to the cart', async () => {
  const server = await (await storageForTest()).serve(['--demo']);
  const suggested = /ucp-grocer (shop .*)/.exec(server.stdout())[1].match(/"[^"]*"|\S+/g);
  expect(suggested.slice(2)).toEqual(Object.keys(RECIPE).map((line) => `"${line}"`));
  const { code, stdout } = await runCli(suggested.map((word) => word.replaceAll('"', '')));
  expect([code, stdout.match(/^ +1 x /gm).length]).toEqual([0, 5]);
  expect(stdout).toMatch(/Pickup at Valley Grocers - Lincoln Park.*Total +\$11\.05/s);
  expect(await (await fetch(/http\S+/.exec(stdout)[0])).text()).toContain('$11.05');
});

test.each([
  [['--store', HALSTED], 'Pickup at Valley Grocers - Lakeview'],
  [['--postal-code', '60657', '--pickup'], 'Pickup at Valley Grocers - Lakeview'],
  [['--postal-code', '60614'], 'Delivery to 60614'],
  [['--postal-code', '94103'], 'No store delivers to postal code 94103'],
])('%j gives %s', async (flags, expected) => {
  expect((await buy('garlic', ...flags)).stdout).toContain(expected);
});

test("buys enough of each line, for a shopper's own address, and names what is not sold", async () => {
  const token = await shop.token('scenario-a@example.com');
  const { code, stdout } = await buy('5 yellow onions', '2 lb spaghetti', 'carburettor', '--token', token);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Delivery to Home.*5 x .*Onion.*2 x .*Spaghetti.*Not sold here: carburettor/s);
});

test('fails, with the cause, where no cart can be made', async () => {
  const site = await startLoopbackServer();
  onTestFinished(() => site.stop());
  for (const [finished, cause] of [
    [await buy('carburettor'), 'No cart was made'],
    [await buy('garlic', '--store', 'none'), 'no pickup store'],
    [await buy('garlic', '--token', 'stale'), 'not valid'],
    [await runCli(['shop', site.url, 'garlic']), 'not a UCP profile'],
    [await runCli(['shop', `127.0.0.1:${await freePort()}`, 'garlic']), 'Could not reach'],
  ] as const) {
    expect([finished.code, finished.stdout + finished.stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
});

test('shops over REST at a server that has no guest profile, and prints none of its control characters', async () => {
  const other = await startLoopbackServer({
    '/catalog/search': { products: [{ variants: [{ id: 'a', title: 'Tea' }] }] },
    '/carts': {
      id: 'cart',
      currency: 'JPY',
      line_items: [{ item: { id: 'a', title: '\u001b[2JTea' }, quantity: 1, totals: [{ type: 'total', amount: 500 }] }],
      totals: [{ type: 'total', amount: 500 }],
    },
  });
  onTestFinished(() => other.stop());
  const services = { 'dev.ucp.shopping': [{ transport: 'rest', endpoint: other.url }] };
  other.routes['/.well-known/ucp'] = { ucp: { version: '2026-08-25', services } };
  expect((await runCli(['shop', other.url, 'tea'])).stdout).toMatch(/1 x Tea +¥500/);
  expect(other.requests.at(-1).headers['ucp-agent']).toMatch(/^profile="http:\/\/127\.0\.0\.1:\d+\/agent\.json"$/);
});

describe.skipIf(!present.data)('at 40 stores with 49,688 real products', () => {
  test('buys the recipe', { timeout: 600_000 }, async () => {
    const storage = await storageForTest();
    const files = await writeShopFiles(storage.dataDir);
    await storage.cli(['init']);
    for (const kind of ['stores', 'products', 'inventory']) {
      expect((await storage.cli(['import', kind, files[kind]])).code).toBe(0);
    }
    const { stdout } = await runCli(['shop', (await storage.serve()).url, ...Object.keys(RECIPE), '--json']);
    expect(JSON.parse(stdout).cart.line_items.map(({ item }) => item.title)).toEqual(
      [
        /\bsalted butter$|butter,? salted$/i,
        /garlic( cloves| bulbs?)?$/i,
        /yellow onions?$/i,
        /whole peeled.* tomatoes/i,
        /pasta|spaghetti|penne/i,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});
