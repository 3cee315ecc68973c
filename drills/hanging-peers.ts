import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { SMTPServer } from 'smtp-server';
import { audit } from './support/audit.ts';
import { type DrillOptions, eventually, repeat, report } from './support/drill.ts';
import { watchMemory } from './support/memory.ts';
import { withScene } from './support/scene.ts';
import { faultsLogged } from './support/shop.ts';

const MAX_REFUSAL_MS = 15_000;
const MAX_MEGABYTES = 600;

export async function run({ full, seed }: DrillOptions): Promise<void> {
  const orders = full ? 1000 : 60;
  const mail = { hangs: true, received: 0 };
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onConnect: (_session, greet) => mail.hangs || greet(),
    onData(message, _session, accept) {
      mail.received++;
      message.resume().on('end', accept);
    },
  }).on('error', () => {});
  await once(smtp.listen(0, '127.0.0.1'), 'listening');

  await withScene('sqlite', seed, async ({ shop, fleet, outside, shoppers }) => {
    shop.env.UCP_GROCER_SMTP_URL = `smtp://127.0.0.1:${(smtp.server.address() as AddressInfo).port}`;
    await fleet.startNode();
    const peakMemory = watchMemory(fleet.nodes[0]?.process);
    outside.hanging.add('/profile/slow').add('/webhook');

    let [agents, slowest] = [0, 0];
    const search = { name: 'search_catalog', input: { query: 'milk' } };
    async function comeWithHangingProfile(): Promise<void> {
      const start = performance.now();
      const { status, text } = await shoppers.client.send({
        ...search,
        profile: `${outside.url}/profile/slow/${agents++}`,
      });
      assert([424, 429, 503].includes(status), `A hanging profile got ${status}: ${text}`);
      slowest = Math.max(slowest, performance.now() - start);
    }
    await shoppers.shopOnce();
    await Promise.all([repeat(orders * 5, 300, comeWithHangingProfile), repeat(orders, 4, () => shoppers.shopOnce())]);
    report(`${agents} agents whose profile hangs were refused, the last after ${Math.round(slowest)} ms.`);
    assert(slowest < MAX_REFUSAL_MS);
    await shoppers.settle();
    assert.deepEqual([shoppers.orders.size, outside.webhooks.size, mail.received], [orders + 1, 0, 0]);

    outside.hanging.clear();
    mail.hangs = false;
    await audit(shop, shoppers, outside);
    await eventually(() => assert(mail.received >= shoppers.orders.size, 'Some mail has not arrived.'));
    await eventually(async () => {
      assert.equal((await shoppers.client.send({ ...search, profile: `${outside.url}/profile/slow/0` })).status, 200);
    });
    const peak = peakMemory();
    report(`Orders went on while webhooks and mail hung, and all of those came later. Memory peaked at ${peak} MB.`);
    assert(peak < MAX_MEGABYTES);
    assert.deepEqual(faultsLogged(shop), []);
  }).finally(() => smtp.close());
}
