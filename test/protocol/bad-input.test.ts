import { describe, expect, test } from 'vitest';
import { codesOf, TRANSPORTS } from '../support/agent.ts';
import { GARLIC, GARLIC_CART } from '../support/demo.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const line = (quantity, id: unknown = GARLIC) => ({ item: { id }, quantity });
const withLine = (...args: [unknown, unknown?]) => ({ line_items: [line(2), line(...args)] });
const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);

describe.each(TRANSPORTS)('over %s', (transport) => {
  const root = transport === 'mcp' ? '$.cart' : '$';
  const sendText = (change) =>
    shop.agent.send('create_cart', GARLIC_CART, {
      transport,
      prepare: (request) => Object.assign(request, { body: change(request.body) }),
    });

  test.each([
    ['a quantity of 0', withLine(0), '.line_items[1].quantity', '>= 1'],
    ['a quantity of -1', withLine(-1), '.line_items[1].quantity', '>= 1'],
    ['a quantity of 1.5', withLine(1.5), '.line_items[1].quantity', 'an integer, not 1.5'],
    ['a quantity in words', withLine('2'), '.line_items[1].quantity', 'an integer, not a string'],
    ['a quantity past 2^53', withLine(1e300), '.line_items[1].quantity', '<='],
    ['an id that is a number', withLine(1, 7), '.line_items[1].item.id', 'a string, not 7'],
    ['a NUL character', withLine(1, 'a\0'), '.line_items[1].item.id', 'NUL'],
    ['lines that are a string', { line_items: 'garlic' }, '.line_items', 'an array, not a string'],
    ['no lines', {}, '.line_items', 'required'],
    ['a context of null', { ...GARLIC_CART, context: null }, '.context', 'an object, not null'],
    ['501 lines', { line_items: Array(501).fill(line(1)) }, '.line_items', '500'],
    ['deep nesting', { ...GARLIC_CART, signals: { a: nested(40) } }, '.signals.a[0]', 'nested'],
    ['a list in place of the cart', [], '', 'an object, not an array'],
  ])('%s is refused with its path and its cause, and changes no cart', async (_, input, path, cause) => {
    const { id, line_items } = await shop.agent.call('create_cart', GARLIC_CART);
    for (const name of ['create_cart', 'update_cart']) {
      const options = { transport, id: name === 'update_cart' ? id : undefined };
      const { status, rpcCode, error } = await shop.agent.send(name, input, options);
      expect([status, rpcCode]).toEqual([400, transport === 'mcp' ? -32602 : undefined]);
      expect(error.path.slice(0, (root + path).length)).toBe(root + path);
      expect(error.content).toContain(cause);
    }
    expect((await shop.agent.call('get_cart', undefined, { id })).line_items).toEqual(line_items);
  });

  test('broken JSON, a body over 1 MB and nesting that would overflow a stack are refused', async () => {
    const broken = await sendText((body) => body.slice(0, -1));
    expect(broken).toMatchObject({ status: 400, error: { code: 'invalid_json' } });
    expect(broken.rpcCode).toBe(transport === 'mcp' ? -32700 : undefined);
    const large = await sendText((body) => body + ' '.repeat(2 ** 20));
    expect(large).toMatchObject({ status: 413, error: { code: 'request_too_large' } });
    const deep = await sendText((body) => body.replace('1}]', `1,"a":${'['.repeat(400_000)}${']'.repeat(400_000)}}]`));
    expect([deep.status, deep.error.content]).toEqual([400, expect.stringContaining('nested')]);
  });

  test('a byte-order mark, 500 lines and names that objects inherit do no harm', async () => {
    expect((await sendText((body) => `\uFEFF${body}`)).payload.line_items).toHaveLength(1);
    const line_items = [line(1), ...Array(499).fill(line(1, '__proto__'))];
    const cart = await shop.agent.call('create_cart', { line_items }, { transport });
    expect([cart.line_items.length, codesOf(cart)]).toEqual([1, ['default_location', 'item_unavailable']]);
  });

  test.each(['%', '../carts', 'é'.repeat(300), "' or 1=1 --"])('the odd cart id %# is not found', async (id) => {
    expect(codesOf(await shop.agent.call('get_cart', undefined, { transport, id }))).toEqual(['not_found']);
  });
});

test('REST answers an unknown route in JSON, and echoes Request-Id', async () => {
  const response = await fetch(`${shop.url}/carts`, { method: 'DELETE', headers: { 'request-id': 'abc-1' } });
  expect([response.status, response.headers.get('request-id')]).toEqual([404, 'abc-1']);
  expect(await response.json()).toMatchObject({ content: expect.stringContaining('openapi.json') });
});
