import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readyCheckout } from '../checkout/buying.ts';
import { Agent, codesOf, lines, totalOf } from '../support/agent.ts';
import { ROOT } from '../support/presence.ts';
import { startProcess } from '../support/processes.ts';
import { storageForTest } from '../support/shop.ts';

const POTATOES = 'var_gold_potatoes';

test("the example takes its own gift cards and charges its own tax, through the package's entry point", async () => {
  const { dataDir } = await storageForTest();
  const args = ['--import', import.meta.resolve('tsx'), join(ROOT, 'examples/embed.ts')];
  const server = await startProcess(args, { cwd: dataDir, env: { PORT: '0' } });
  onTestFinished(() => server.stop('SIGKILL'));
  const agent = new Agent(server.url);
  async function payByGiftCard() {
    const { id } = await readyCheckout(agent, { [POTATOES]: 6 });
    const credential = { type: 'token', token: 'GIFT-50' };
    const instruments = [{ id: 'gift', handler_id: 'gift_card', type: 'gift_card', credential }];
    return agent.call('complete_checkout', { payment: { instruments } }, { id });
  }

  const first = await payByGiftCard();
  expect([first.status, totalOf(first, 'subtotal'), totalOf(first, 'tax')]).toEqual(['completed', 2994, 30]);
  expect(codesOf(await payByGiftCard())).toContain('payment_failed');
  expect(await server.stop()).toBe(0);
});

test('serve --extensions loads a module, and stops though that module would keep it alive', async () => {
  const storage = await storageForTest();
  const file = storage.file(
    'my tax.mjs',
    "setInterval(() => {}, 1000); export default { taxRates: () => [{ name: 'Tithe', millionths: 100000 }] };",
  );
  const server = await storage.serve(['--demo', '--extensions', file]);
  const checkout = await new Agent(server.url).call('create_checkout', { line_items: lines({ [POTATOES]: 10 }) });
  expect(totalOf(checkout, 'tax')).toBe(499);
  expect(await server.stop()).toBe(0);
});
