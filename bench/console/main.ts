import { withShop } from '../../src/agent/connect.ts';
import type { Payload, UcpClient } from '../../src/agent/ucp-client.ts';
import type { Order } from '../../src/orders/order.ts';
import { findOrder, insertOrder } from '../../src/orders/order-store.ts';
import { openDatabase } from '../../src/storage/open.ts';
import { BenchShop } from '../support/bench-shop.ts';
import { type BenchOptions, databasesOf } from '../support/options.ts';
import { printTable } from '../support/report.ts';
import { STORE_IDS } from '../support/shop-files.ts';

const ORDERS = 100_000;
const OPEN_ORDERS = 2000;
const MS_BETWEEN_ORDERS = 25_000;
const LOADS = 9;

interface Checkout extends Payload {
  id: string;
  line_items: object[];
  fulfillment: { methods: [{ groups: [{ id: string; options: { id: string }[] }] }] };
  order: { id: string };
}

async function placeOrder(client: UcpClient): Promise<string> {
  type Found = Payload & { products: { variants: [{ id: string }] }[] };
  const { products } = await client.call<Found>('search_catalog', { query: 'pasta' });
  const buyer = { email: 'buyer@example.com', first_name: 'Test', last_name: 'Buyer' };
  const lines = products.map(({ variants: [{ id }] }) => ({ item: { id }, quantity: 1 }));
  const { id, line_items, fulfillment } = await client.call<Checkout>('create_checkout', { line_items: lines, buyer });
  const [method] = fulfillment.methods;
  const groups = [{ id: method.groups[0].id, selected_option_id: method.groups[0].options[1]?.id }];
  await client.call('update_checkout', { line_items, buyer, fulfillment: { methods: [{ ...method, groups }] } }, id);
  const credential = { type: 'token', token: 'success_token' };
  const instruments = [{ id: 'card', handler_id: 'mock_payment_handler', type: 'card', credential }];
  return (await client.call<Checkout>('complete_checkout', { payment: { instruments } }, id)).order.id;
}

/** Spreads copies of the order over all stores and the last month. The newest are still to be picked. */
async function copyOrder(shop: BenchShop, id: string): Promise<void> {
  const database = await openDatabase({ dataDir: shop.folder, databaseUrl: shop.env.UCP_GROCER_DATABASE_URL });
  const order = (await findOrder(database.read, id)) as Order;
  const copy = (index: number): Order => ({
    ...order,
    id: `order_${index}`,
    label: `N${index}`,
    status: index < OPEN_ORDERS ? 'placed' : 'handed_over',
    store: { ...order.store, id: STORE_IDS[index % STORE_IDS.length] as string },
    placedAt: order.placedAt - index * MS_BETWEEN_ORDERS,
    slot: { ...order.slot, start: order.slot.start - index * MS_BETWEEN_ORDERS },
  });
  for (let first = 0; first < ORDERS; first += 2000) {
    await database.write(async (tx) => {
      for (let index = first; index < first + 2000; index++) await insertOrder(tx, copy(index));
    });
  }
  await database.close();
}

async function signIn(link: string): Promise<string> {
  const body = new URLSearchParams({
    do: 'join',
    name: 'Owner',
    email: 'owner@example.com',
    password: 'a long password',
  });
  const response = await fetch(link, { method: 'POST', body, redirect: 'manual' });
  return response.headers.getSetCookie()[0]?.split(';')[0] ?? '';
}

async function medianMs(url: string, cookie: string): Promise<number> {
  const times: number[] = [];
  for (let load = 0; load < LOADS; load++) {
    const start = performance.now();
    const response = await fetch(url, { headers: { cookie }, redirect: 'manual' });
    const page = await response.text();
    if (response.status !== 200) throw new Error(`${url} answered ${response.status}: ${page}`);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[LOADS >> 1] as number;
}

const PAGES = {
  Home: '',
  'Orders to do': '/orders',
  'Orders to do, one store': `/orders?store=${STORE_IDS[0]}`,
  'All orders': '/orders?view=all',
  'All orders, one store': `/orders?view=all&store=${STORE_IDS[0]}`,
  'An order by its number': '/orders?view=all&label=N99999',
  'Activity, 30 days': '/agents?days=30d',
  Products: '/products',
  'Products, searched': '/products?q=organic+milk',
  'Products, far down': '/products?after=45000',
};

export async function run(options: BenchOptions): Promise<void> {
  for (const kind of databasesOf(options)) {
    await BenchShop.use(kind, async (shop) => {
      await shop.stock();
      const { url } = await shop.serve();
      const cookie = await signIn(await shop.cli('staff', 'link', '--public-url', url));
      const loadAll = async (): Promise<number[]> => {
        const times: number[] = [];
        for (const path of Object.values(PAGES)) times.push(await medianMs(`${url}/admin${path}`, cookie));
        return times;
      };
      const id = await withShop(url, {}, placeOrder);
      const before = await loadAll();
      await copyOrder(shop, id);
      const after = await loadAll();
      const rows = Object.keys(PAGES).map((page, index) => ({
        page,
        'one order, ms': before[index] as number,
        '100,000 orders, ms': after[index] as number,
      }));
      printTable(`Console pages on ${kind}, in a chain of 40 stores (median of ${LOADS} loads)`, rows);
    });
  }
}
