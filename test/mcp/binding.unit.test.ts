import { describe, expect, test } from 'vitest';
import { BUTTER, GARLIC, GARLIC_CART } from '../support/demo.ts';
import { checkReply } from '../support/official-schemas.ts';
import { rpc, sendRaw } from '../support/raw-http.ts';
import { CLARK, shopForTest, useShop } from '../support/shop.ts';

const shop = useShop();
const post = (body, headers = {}) => sendRaw(`${shop.url}/mcp`, { body, headers });
const callTool = (name, args, more = {}, headers = {}) =>
  rpc(shop.url, 'tools/call', { name, arguments: args, ...more }, headers);
const payloadOf = ({ json }) => json.result.structuredContent;

describe('the handshake', () => {
  test.each([
    ['2024-11-05', '2024-11-05'],
    ['2025-06-18', '2025-06-18'],
    ['1999-01-01', '2025-11-25'],
  ])('answers revision %s with %s, and keeps no session', async (asked, given) => {
    const { json, headers } = await rpc(shop.url, 'initialize', { protocolVersion: asked, capabilities: {} });
    expect(json.result).toMatchObject({ protocolVersion: given, serverInfo: { title: 'Valley Grocers' } });
    expect(headers['mcp-session-id']).toBeUndefined();
  });

  test('refuses a revision header that it does not know', async () => {
    const { status, json } = await rpc(shop.url, 'ping', {}, { 'mcp-protocol-version': '1999-01-01' });
    expect([status, json.error.code]).toEqual([400, -32022]);
  });
});

describe('tools', () => {
  test('have small, self-contained schemas that declare meta, and hints', async () => {
    const { tools } = (await rpc(shop.url, 'tools/list', { arguments: { meta: {} } })).json.result;
    expect(JSON.stringify(tools)).not.toMatch(/"\$(ref|defs|schema)"/);
    for (const tool of tools) {
      expect(tool.inputSchema.properties).toHaveProperty('meta');
      expect(JSON.stringify(tool).length).toBeLessThan(10_000);
      expect(tool.annotations.readOnlyHint).toBe(/^(search|lookup|get)_/.test(tool.name));
    }
    expect(tools.map(({ name }) => name)).not.toContain('search_shop_catalog');
    expect(tools.find(({ name }) => name === 'cancel_cart').annotations.destructiveHint).toBe(true);
  });

  test('take their arguments wrapped or flat', async () => {
    const wrapped = payloadOf(await callTool('search_catalog', { catalog: { query: 'garlic' } }));
    expect(payloadOf(await callTool('search_catalog', { query: 'garlic' }))).toEqual(wrapped);
    expect(payloadOf(await callTool('get_product', { id: BUTTER })).product.variants[0].id).toBe(BUTTER);
    const { id } = payloadOf(await callTool('create_cart', GARLIC_CART));
    expect(payloadOf(await callTool('update_cart', { id, line_items: [] }))).toMatchObject({ id, line_items: [] });
    const { json } = await callTool('update_cart', { id, cart: { id: 'another', line_items: [] } });
    expect(json.error).toMatchObject({ code: -32602, data: { path: '$.cart.id' } });
  });

  test('answer to their older names and arguments', async () => {
    const found = payloadOf(await callTool('search_shop_catalog', { query: 'garlic', context: 'for soup', limit: 1 }));
    checkReply('search_catalog', found);
    expect(found.products.map(({ id }) => id)).toEqual([GARLIC]);
    const args = { product_id: 'prod_butter_valley_dairy', options: { Size: '16 oz' } };
    const { product } = payloadOf(await callTool('get_product_details', args));
    expect(product.variants.map(({ id }) => id)).toEqual(['var_butter_valley_dairy_16oz']);
  });
});

describe("the agent's profile", () => {
  test('may be in the arguments, in _meta or in the header, and a real shop needs one', async () => {
    const real = await shopForTest({ sandbox: false, stores: 'Store code,Business name\nA,Corner' });
    const profile = `${real.url}/.well-known/ucp-agent`;
    const [meta, header] = [{ 'ucp-agent': { profile } }, { 'ucp-agent': `profile="${profile}"` }];
    const search = (params, headers?) => rpc(real.url, 'tools/call', { name: 'search_locations', ...params }, headers);
    for (const answer of [
      await search({ arguments: { meta } }),
      await search({ _meta: meta }, { 'ucp-agent': 'UCP-Playground/1.0' }),
      await search({}, header),
      await search({ arguments: { meta }, _meta: meta }, header),
    ]) {
      expect(payloadOf(answer).locations).toMatchObject([{ id: 'A' }]);
    }
    for (const { status, json } of [
      await search({}),
      await search({ _meta: { 'ucp-agent': { profile: `${profile}?other` } } }, header),
      await search({ _meta: { 'ucp-agent': profile } }),
    ]) {
      expect([status, json.error.code, json.error.data.code]).toEqual([400, -32001, 'invalid_profile_url']);
    }
    await real.configure({ agents: { allow_without_profile: true } });
    expect(payloadOf(await search({})).locations).toHaveLength(1);
  });
});

test('resources give the policies, the delivery areas and a category tree that filters take', async () => {
  const read = async (name) =>
    JSON.parse((await rpc(shop.url, 'resources/read', { uri: `ucp-grocer://${name}` })).json.result.contents[0].text);
  for (const { url, text } of (await read('policies')).policies) {
    expect(await (await fetch(url)).text()).toContain(text.slice(0, 10));
  }
  expect((await read('delivery')).delivery_areas[0]).toMatchObject({
    store_id: CLARK,
    postal_codes: expect.arrayContaining(['60614']),
  });
  const [leaf] = (await read('categories')).categories[0].children;
  const found = await shop.agent.call('search_catalog', {
    filters: { categories: [leaf.value] },
    pagination: { limit: 100 },
  });
  expect(found.products).toHaveLength(leaf.products);
  expect((await rpc(shop.url, 'resources/read', { uri: 'ucp-grocer://none' })).json.error.code).toBe(-32002);
});

describe('JSON-RPC', () => {
  const PING = { jsonrpc: '2.0', id: 'a', method: 'ping' };

  test.each([
    ['broken JSON', '{"jsonrpc":', 400, -32700],
    ['no body', '', 400, -32700],
    ['no version', { id: 1, method: 'ping' }, 400, -32600],
    ['a null id', { ...PING, id: null }, 400, -32600],
    ['params in a list', { ...PING, params: [] }, 400, -32602],
    ['an empty batch', [], 400, -32600],
    ['too long a batch', Array(51).fill(PING), 400, -32600],
    ['an unknown method', { ...PING, method: 'shop/lift' }, 200, -32601],
    ['an unknown tool', { ...PING, method: 'tools/call', params: { name: 'toString' } }, 200, -32602],
    ['an unknown prompt', { ...PING, method: 'prompts/get', params: { name: 'none' } }, 200, -32602],
  ])('refuses %s', async (_, body, status, code) => {
    expect(await post(body)).toMatchObject({ status, json: { error: { code, message: expect.any(String) } } });
  });

  test('accepts notifications in silence, and answers a batch in order', async () => {
    const notification = { jsonrpc: '2.0', method: 'notifications/initialized' };
    expect(await post(notification)).toMatchObject({ status: 202, text: '' });
    expect((await post([PING, notification, { ...PING, id: 0 }])).json.map(({ id }) => id)).toEqual(['a', 0]);
  });

  test.each([
    ['application/json', 'application/json'],
    ['application/json, text/event-stream', 'application/json'],
    ['*/*', 'application/json'],
    ['text/event-stream', 'text/event-stream'],
  ])('answers Accept: %s with %s', async (accept, type) => {
    const { headers, text } = await post(PING, { accept });
    expect(headers['content-type']).toContain(type);
    expect(text).toContain('"result":{}');
  });

  test("refuses other sites' pages, other methods, and streams that are not open", async () => {
    expect((await post(PING, { origin: 'https://elsewhere.example' })).status).toBe(403);
    expect((await post(PING, { origin: shop.url })).status).toBe(200);
    for (const method of ['GET', 'DELETE']) {
      expect(await sendRaw(`${shop.url}/mcp`, { method })).toMatchObject({ status: 405, headers: { allow: 'POST' } });
    }
    expect((await sendRaw(`${shop.url}/mcp/messages?sessionId=none`, { body: PING })).status).toBe(404);
  });
});

describe('stdio', () => {
  const line = (id, name, args) =>
    JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });

  test('answers each line whatever came before it, prints nothing else, and acts as the shopper of --token', async () => {
    const input = [
      'not JSON',
      line(1, 'search_catalog', { query: 'x'.repeat(3 << 20) }),
      '',
      line(2, 'search_catalog', { query: 'garlic\u2028' }),
      line(3, 'search_locations', {}),
    ].join('\r\n');
    const token = await shop.token('scenario-a@example.com');
    const { code, stdout } = await shop.storage.cli(['stdio', '--token', token], { input });
    expect(code).toBe(0);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((reply) => JSON.parse(reply)),
    ).toMatchObject([
      { error: { code: -32700 } },
      { error: { data: { code: 'request_too_large' } } },
      { id: 2, result: { structuredContent: { products: expect.any(Array) } } },
      { id: 3, result: { structuredContent: { buyer_address_locations: [{ name: 'Home' }, { name: 'Work' }] } } },
    ]);
  });
});
