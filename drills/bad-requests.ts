import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { BenchShop } from '../bench/support/bench-shop.ts';
import { databasesOf } from '../bench/support/options.ts';
import { pick, seeded } from '../bench/support/random.ts';
import { OPERATIONS } from '../src/protocol/operations/index.ts';
import { type Call, Client, type Payload, type RawRequest } from './support/client.ts';
import { type DrillOptions, repeat, report } from './support/drill.ts';
import { Nonsense } from './support/nonsense.ts';
import { faultsLogged, ITEMS, STORE, stockShop } from './support/shop.ts';
import { paymentBy, readyCheckout } from './support/shoppers.ts';
import { spoiledAdminRequest, spoiledCall, spoiledPageRequest } from './support/spoiled-requests.ts';

/** After this many, carts and checkouts that were spoiled for good are replaced with new ones. */
const ROUND = 100;
const AT_ONCE = 8;

export async function run({ full, seed }: DrillOptions): Promise<void> {
  for (const kind of databasesOf({ full: true })) {
    await BenchShop.use(kind, async (shop) => {
      const { token, adminKey } = await stockShop(shop);
      const [adminKeyId] = (await shop.cli('admin-key', 'list')).split(' ');
      const client = new Client((await shop.serve()).url);
      const nonsense = new Nonsense(seeded(seed));
      const failures = new Map<string, string>();
      const statuses = new Map<number, number>();
      async function send(request: RawRequest): Promise<void> {
        const { status, text, payload } = await client.exchange(request);
        statuses.set(status, (statuses.get(status) ?? 0) + 1);
        // Knowing the id of its own key, the drill would revoke it.
        if (status < 300 && !text.includes(adminKeyId as string)) nonsense.learn(payload);
        if (status === 0 || status >= 500 || payload?.code === 'internal_error') {
          failures.set(`${status} ${request.path.slice(0, 20)}`, `${JSON.stringify(request).slice(0, 1500)}: ${text}`);
        }
      }

      const [calls, adminRequests] = full ? [100_000, 20_000] : [4000, 1000];
      for (let sent = 0; sent < calls; sent += ROUND) {
        const good = await goodCalls(client, nonsense.random() < 0.5 ? token : undefined);
        await repeat(ROUND, AT_ONCE, () => send(spoiledCall(nonsense, client, pick(nonsense.random, good.calls))));
        await repeat(ROUND / 10, AT_ONCE, () => send(spoiledPageRequest(nonsense, client.url, good.pages)));
      }
      // Last, since some of these are valid, and change the settings and the catalog.
      await repeat(adminRequests, AT_ONCE, () => send(spoiledAdminRequest(nonsense, adminKey)));

      const byStatus = [...statuses].sort().map(([status, count]) => `${status}: ${count}`);
      report(
        `${kind}: ${calls} spoiled calls, ${calls / 10} page requests and ${adminRequests} admin requests. By status, ${byStatus.join(', ')}.`,
      );
      assert.deepEqual([...failures.values(), ...faultsLogged(shop)], []);
      assert.equal((await client.get('/readyz')).status, 200);
      await client.close();
    });
  }
}

/** One call of every operation that would succeed as it stands, and the pages that their replies link to. */
async function goodCalls(client: Client, token: string | undefined): Promise<{ calls: Call[]; pages: string[] }> {
  const context = { location: STORE };
  const basket = { line_items: ITEMS.map((id) => ({ item: { id }, quantity: 2 })), context };
  const call = (good: Call): Promise<Payload> => client.insist({ ...good, token, key: randomUUID() });
  const newCart = (): Promise<Payload> => call({ name: 'create_cart', input: basket });
  const newCheckout = async (): Promise<string> => (await readyCheckout(call, basket)).checkout.id;
  const payment = paymentBy('mock_payment_handler');
  const cart = await newCart();
  const { checkout, input } = await readyCheckout(call, basket);
  const { order } = await call({ name: 'complete_checkout', id: await newCheckout(), input: payment });
  const calls: Call[] = [
    { name: 'search_locations', input: { serves: { address: { postal_code: '60614' } } } },
    { name: 'lookup_locations', input: { ids: [STORE] } },
    { name: 'search_catalog', input: { query: '2 cups milk', context, filters: {}, pagination: { limit: 2 } } },
    { name: 'lookup_catalog', input: { ids: ITEMS, context } },
    { name: 'get_product', input: { id: ITEMS[0], context } },
    { name: 'create_cart', input: basket },
    { name: 'get_cart', id: cart.id },
    { name: 'update_cart', id: cart.id, input: basket },
    { name: 'cancel_cart', id: (await newCart()).id },
    { name: 'create_checkout', input },
    { name: 'get_checkout', id: checkout.id },
    { name: 'update_checkout', id: checkout.id, input },
    { name: 'complete_checkout', id: await newCheckout(), input: payment },
    { name: 'cancel_checkout', id: await newCheckout() },
    { name: 'get_order', id: order.id },
  ];
  assert.deepEqual(new Set(calls.map(({ name }) => name)), new Set(OPERATIONS.map(({ name }) => name)));
  const links = [cart.continue_url, checkout.continue_url, order.permalink_url];
  return { calls: calls.map((good) => ({ ...good, token })), pages: links.map((link) => new URL(link).pathname) };
}
