// Stores a database as this release writes it, and what the release says of it, for later releases to be tested on.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { BenchShop } from '../bench/support/bench-shop.ts';
import { sqliteFile } from '../src/storage/open.ts';
import { VERSION } from '../src/version.ts';
import { ROOT } from '../test/support/presence.ts';
import { type Call, Client, type Payload } from './support/client.ts';
import { ITEMS, STORE, stockShop } from './support/shop.ts';
import { paymentBy, readyCheckout, totalOf } from './support/shoppers.ts';

const RELEASES = join(ROOT, 'test/operations/releases');

await BenchShop.use('sqlite', async (shop) => {
  const { token, adminKey } = await stockShop(shop);
  await shop.cli('import', 'inventory', join(ROOT, 'demo/inventory.csv'), '--delta');
  const server = await shop.serve();
  const client = new Client(server.url);
  const call = (made: Call): Promise<Payload> => client.insist({ ...made, token, key: randomUUID() });
  const line_items = [...ITEMS, 'var_bananas'].map((id) => ({ item: { id }, quantity: 2 }));
  const basket = { line_items, context: { location: STORE } };

  const cart = await call({ name: 'create_cart', input: basket });
  const { checkout } = await readyCheckout(call, basket);
  const { id } = (await readyCheckout(call, basket)).checkout;
  const { order } = await call({ name: 'complete_checkout', id, input: paymentBy('mock_payment_handler') });
  const summary = ({ id, totals }: Payload): object => ({ id, total: totalOf(totals) });
  const facts = {
    at: Date.now(),
    token,
    adminKey,
    signingKey: (await client.get('/.well-known/ucp')).payload.keys[0].x,
    lines: line_items,
    cart: summary(cart),
    checkout: summary(checkout),
    order: summary(await call({ name: 'get_order', id: order.id })),
  };
  await client.close();
  await server.stop();

  mkdirSync(RELEASES, { recursive: true });
  writeFileSync(join(RELEASES, `${VERSION}.db.gz`), gzipSync(readFileSync(sqliteFile(shop.folder))));
  writeFileSync(join(RELEASES, `${VERSION}.json`), `${JSON.stringify(facts, null, 2)}\n`);
  console.log(`Stored the database of ${VERSION} in ${RELEASES}.`);
});
