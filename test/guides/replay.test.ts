import { describe, expect, test } from 'vitest';
import { BINDINGS, readAnswer, TRANSPORTS, totalOf } from '../support/agent.ts';
import { present } from '../support/presence.ts';
import { rpc, sendRaw } from '../support/raw-http.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { printedMessages, readGuide } from './guide-text.ts';

const PRINTED_CART_ID = 'cart_chicago_grocery_98765';
const deployment = { publicUrl: 'https://business.example.com' };

function operationOf({ transport, method, path, json }) {
  if (transport === 'mcp') return json.params.name;
  const route = path.replace(PRINTED_CART_ID, '{id}');
  return Object.keys(BINDINGS).find((name) => BINDINGS[name][0] === method && BINDINGS[name][1] === route);
}

/** Sends a request as it is printed, but for the cart's id and the shopper's token. */
async function replay(shop, request, token?, cartId = PRINTED_CART_ID) {
  const { status, headers, json } = await sendRaw(shop.url + request.path.replace(PRINTED_CART_ID, cartId), {
    method: request.method,
    headers: {
      'Content-Type': 'application/json',
      ...request.headers,
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: request.body?.replace(PRINTED_CART_ID, cartId),
  });
  if (request.transport === 'mcp') expect(json.id).toBe(request.json.id);
  return readAnswer(operationOf(request), request.transport, status, headers, json);
}

/** All that a printed reply says and that is not the shop's own choice, such as ids and the order of lines. */
function expectAsPrinted({ status, payload }, printed) {
  const { ucp, ...expected } = printed.json.result?.structuredContent ?? printed.json;
  expect(status).toBe(printed.status);
  expect(payload.ucp).toMatchObject(ucp);
  expect(payload.ucp.status).toBe(ucp.status);
  if (expected.locations) {
    expect(payload).toMatchObject(expected);
    expect(payload.messages).toEqual(expected.messages);
    expect(payload.buyer_address_locations).toEqual(expected.buyer_address_locations);
  } else if (expected.products) {
    const [{ variants, ...product }] = expected.products;
    expect(payload.products[0]).toMatchObject({
      ...product,
      variants: variants.map(({ description, ...rest }) => rest),
    });
  } else {
    const byItem = ({ line_items }) => Object.fromEntries(line_items.map(({ id, ...line }) => [line.item.id, line]));
    expect(byItem(payload)).toMatchObject(byItem(expected));
    expect(payload.line_items).toHaveLength(expected.line_items.length);
    expect(payload.totals).toEqual(expect.arrayContaining(expected.totals));
    expect(payload.currency).toBe(expected.currency);
    expect(payload.continue_url.startsWith(expected.continue_url)).toBe(true);
  }
}

describe.skipIf(!present.guides).each(TRANSPORTS)('the grocery guide, as printed, over %s', (transport) => {
  const shop = useShop({ deployment });
  const printed = printedMessages(readGuide('grocery-ordering.txt')).filter((entry) => entry.transport === transport);
  const [firstSearch, postalSearch, ...requests] = printed.filter(({ isRequest }) => isRequest);
  const [a, deliveryOnly, b, addressRequired, c, nearby, butter, ...replies] = printed.filter(
    ({ isRequest }) => !isRequest,
  );
  const shopper = (at, scenario) => at.token(`scenario-${scenario}@example.com`);

  test('scenarios A, B and C', async () => {
    expectAsPrinted(await replay(shop, firstSearch, await shopper(shop, 'a')), a);
    expectAsPrinted(await replay(shop, firstSearch, await shopper(shop, 'b')), b);
    expectAsPrinted(await replay(shop, firstSearch, await shopper(shop, 'c')), c);
    expectAsPrinted(await replay(shop, postalSearch, await shopper(shop, 'c')), nearby);
  });

  test('a shop that requires a saved address, and one that only delivers', async () => {
    const other = await shopForTest({ deployment, settings: { locations: { require_saved_address: true } } });
    expectAsPrinted(await replay(other, firstSearch, await shopper(other, 'b')), addressRequired);
    await other.load('stores', 'Store code,Business name,Pickup,Delivery postal codes\nD,Depot,no,606*', {
      confirm: true,
    });
    expectAsPrinted(await replay(other, firstSearch, await shopper(other, 'a')), deliveryOnly);
  });

  test('every other request, in order', async () => {
    const token = await shopper(shop, 'a');
    const expected = [butter, butter, butter, ...replies];
    expect([requests.length, expected.length]).toEqual([9, 9]);
    const carts = [];
    for (const [index, request] of requests.entries()) {
      const answer = await replay(shop, request, token, carts[0]?.id);
      expectAsPrinted(answer, expected[index]);
      if (answer.payload.line_items) carts.push(answer.payload);
    }
    expect(carts.map((cart) => totalOf(cart))).toEqual([1105, 1305, 1305, 1305]);
  });
});

describe.skipIf(!present.guides)('the MCP endpoint guide', () => {
  const shop = useShop();
  const guide = readGuide('mcp-endpoint.txt');

  test('its request works as printed', async () => {
    const [request] = printedMessages(guide.slice(0, guide.indexOf('\nResponse\n')));
    const { payload, headers } = await replay(shop, request);
    expect(headers['content-type']).toMatch(/^application\/json/);
    expect(payload.products[0].title).toMatch(/coffee/i);
  });

  test('every tool that it names is listed', async () => {
    const named = guide.slice(guide.indexOf('Tool Names'), guide.indexOf('Older Shopify')).match(/\b[a-z]+_[a-z]+\b/g);
    const listed = (await rpc(shop.url, 'tools/list')).json.result.tools.map(({ name }) => name);
    expect([named.length, listed]).toEqual([11, expect.arrayContaining(named)]);
  });
});
