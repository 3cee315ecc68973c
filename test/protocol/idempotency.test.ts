import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { codesOf, lines, TRANSPORTS } from '../support/agent.ts';
import { BUTTER, GARLIC_CART } from '../support/demo.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const OTHER_CART = { line_items: lines({ [BUTTER]: 1 }) };
const cartCount = async () => (await shop.database.read.selectFrom('carts').select('id').execute()).length;

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a retry gets the first result, and other arguments under its key are refused', async () => {
    const agent = shop.agent.with({ transport, key: randomUUID() });
    const first = await agent.send('create_cart', { ...GARLIC_CART, context: {} });
    const retry = await agent.send('create_cart', { context: {}, ...GARLIC_CART });
    expect([retry.status, retry.payload]).toEqual([first.status, first.payload]);
    const conflict = await agent.send('create_cart', OTHER_CART);
    expect([conflict.status, conflict.rpcCode]).toEqual([409, transport === 'mcp' ? -32000 : undefined]);
  });

  test('twins that arrive at once make one cart', async () => {
    const agent = shop.agent.with({ transport, key: randomUUID() });
    const before = await cartCount();
    const carts = await Promise.all(Array.from({ length: 8 }, () => agent.call('create_cart', GARLIC_CART)));
    expect([new Set(carts.map(({ id }) => id)).size, await cartCount()]).toEqual([1, before + 1]);
  });

  test('a late retry of an update does not undo the next one', async () => {
    const { id } = await shop.agent.call('create_cart', GARLIC_CART);
    const agent = shop.agent.with({ transport, id });
    const key = randomUUID();
    await agent.call('update_cart', OTHER_CART, { key });
    await agent.call('update_cart', { line_items: [] });
    expect((await agent.call('update_cart', OTHER_CART, { key })).line_items).toHaveLength(1);
    expect((await agent.call('get_cart')).line_items).toEqual([]);
  });

  test('canceling needs a key, can be retried, and does not pass for canceling another cart', async () => {
    const [one, other] = await Promise.all([1, 2].map(() => shop.agent.call('create_cart', GARLIC_CART)));
    const key = randomUUID();
    const cancel = ({ id }, key) => shop.agent.send('cancel_cart', undefined, { transport, id, key });
    expect((await cancel(one, null)).error.content).toMatch(/idempotency-key/i);
    const answers = await Promise.all([cancel(one, key), cancel(one, key), cancel(one, key)]);
    expect(answers.map(({ payload }) => payload.id)).toEqual([one.id, one.id, one.id]);
    expect((await cancel(other, key)).status).toBe(409);
    expect(codesOf((await cancel(one, randomUUID())).payload)).toEqual(['not_found']);
  });
});

test("two platforms, or two shoppers, that use one key do not see each other's result", async () => {
  const agent = shop.agent.with({ key: randomUUID() });
  const callers = [
    {},
    { profile: 'https://platform.example/profiles/grocery-agent.json' },
    { token: await shop.token('scenario-a@example.com') },
    { token: await shop.token('scenario-b@example.com') },
  ];
  const ids = new Set();
  for (const caller of callers) ids.add((await agent.call('create_cart', GARLIC_CART, caller)).id);
  expect(ids.size).toBe(callers.length);
});

test('over MCP the key may be in the header, and must then agree with the one in meta', async () => {
  const key = randomUUID();
  const headers = { 'idempotency-key': key };
  const first = await shop.agent.call('create_cart', GARLIC_CART, { headers });
  expect(await shop.agent.call('create_cart', GARLIC_CART, { key })).toEqual(first);
  expect((await shop.agent.send('create_cart', GARLIC_CART, { headers, key: randomUUID() })).status).toBe(400);
});
