import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUYER, card, methodOf, slotsOf } from '../checkout/buying.ts';
import { totalOf } from '../support/agent.ts';
import { BUTTER, GARLIC_CART } from '../support/demo.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { JUDGES_NODE, present } from '../support/presence.ts';
import { run } from '../support/processes.ts';
import { CLARK, useShop } from '../support/shop.ts';

/** These four can only be judged through the suite's own diagnostic tools, which a shop does not offer. */
const NEED_DIAGNOSTIC_TOOLS = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
];

describe.skipIf(!present.judges)('outside judges', () => {
  const shop = useShop();
  const judge = (name, args, env?) => run(JUDGES_NODE, [join(present.judges, '.bin', name), ...args], { env });

  test.each([
    'server-initialize',
    'ping',
    'tools-list',
    'resources-list',
    'prompts-list',
    'dns-rebinding-protection',
    'http-header-validation',
    'server-stateless',
    'caching',
  ])('MCP conformance: %s', async (scenario) => {
    const folder = join(shop.storage.dataDir, scenario);
    await judge('conformance', ['server', '--url', `${shop.url}/mcp`, '--scenario', scenario, '-o', folder]);
    const checks = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0], 'checks.json'), 'utf8'));
    const faults = checks
      .filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
      .filter(
        ({ id, errorMessage }) => !(NEED_DIAGNOSTIC_TOOLS.includes(id) && errorMessage.startsWith('Not testable')),
      );
    expect(faults).toEqual([]);
    expect(checks.map(({ status }) => status)).toContain('SUCCESS');
  });

  test("Shopify's client discovers the shop, searches, keeps a cart and checks out", { timeout: 240_000 }, async ({
    onTestFinished,
  }) => {
    const platform = await startLoopbackServer();
    onTestFinished(() => platform.stop());
    const home = join(shop.storage.dataDir, 'ucp');
    const env = {
      UCP_HOME: home,
      NO_UPDATE_NOTIFIER: '1',
      UCP_TEST_ALLOW_INSECURE_LOCALHOST: 'true',
      UCP_STRICT_SCHEMA: '1',
    };
    async function ucp(...args) {
      const { code, stdout, stderr } = await judge('ucp', [...args, '--format', 'json'], env);
      expect(code, stdout + stderr).toBe(0);
      return JSON.parse(stdout);
    }
    const profileUrl = `${platform.url}/agent.json`;
    await ucp('profile', 'init', '--name', 'local', '--version', '2026-08-25', '--profile-url', profileUrl);
    platform.routes['/agent.json'] = JSON.parse(readFileSync(join(home, 'profiles/local/profile.json'), 'utf8'));
    async function call(...args) {
      const { result } = await ucp(...args, '--business', shop.url, '--profile', 'local');
      return result;
    }

    const found = await call('catalog', 'search', '--set', '/query=salted butter');
    expect(found.products[0].variants[0].id).toBe(BUTTER);
    const looked = await call('catalog', 'lookup', '--input', JSON.stringify({ ids: [BUTTER] }));
    expect(looked.products[0].variants[0].id).toBe(BUTTER);
    expect((await call('catalog', 'get_product', BUTTER)).product.variants[0].id).toBe(BUTTER);
    const { id } = await call('cart', 'create', '--input', JSON.stringify(GARLIC_CART));
    const two = { line_items: [{ item: { id: BUTTER }, quantity: 2 }] };
    await call('cart', 'update', id, '--input', JSON.stringify(two));
    expect(totalOf(await call('cart', 'get', id), 'subtotal')).toBe(598);

    const start = () => call('checkout', 'create', '--input', JSON.stringify({ cart_id: id, line_items: [] }));
    expect((await call('checkout', 'cancel', (await start()).id)).status).toBe('canceled');
    const checkout = await start();
    // In the shape that the client's own guide gives.
    const [{ id: lineId }] = checkout.line_items;
    const groups = [{ id: methodOf(checkout).groups[0].id, selected_option_id: slotsOf(checkout)[1].id }];
    const filled = {
      line_items: [{ id: lineId, ...two.line_items[0] }],
      buyer: BUYER,
      attribution: { utm_source: 'test' },
      fulfillment: { methods: [{ type: 'pickup', line_item_ids: [lineId], selected_destination_id: CLARK, groups }] },
    };
    const token = await shop.token('scenario-c@example.com');
    const linked = (...args) => call(...args, '--header', `Authorization: Bearer ${token}`);
    expect((await linked('checkout', 'update', checkout.id, '--input', JSON.stringify(filled))).status).toBe(
      'ready_for_complete',
    );
    const completed = await linked('checkout', 'complete', checkout.id, '--input', JSON.stringify(card()));
    expect([completed.status, totalOf(completed)]).toEqual(['completed', 598]);
    expect((await linked('checkout', 'get', checkout.id)).order).toEqual(completed.order);
    expect((await linked('order', 'get', completed.order.id)).checkout_id).toBe(checkout.id);

    const spare = await call('cart', 'create', '--input', JSON.stringify(GARLIC_CART));
    expect((await call('cart', 'cancel', spare.id)).id).toBe(spare.id);
    expect(platform.requests).toHaveLength(1);
  });
});
