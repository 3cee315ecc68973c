import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { BUYER, card, deliveryTo, echo, slotsOf } from '../checkout/buying.ts';
import { codesOf, lines, readAnswer, totalOf } from '../support/agent.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { useShop } from '../support/shop.ts';
import { newKey, signWith } from '../trust/signer.ts';

const shop = useShop();

/** Calls as the MCP endpoint guide describes: signed, with flat arguments, and with the profile in both places. */
async function connectPlayground() {
  const key = newKey();
  const guest: any = await (await fetch(`${shop.url}/.well-known/ucp-agent`)).json();
  const site = await startLoopbackServer({ '/agent': { ...guest, signing_keys: [key.jwk] } });
  onTestFinished(() => site.stop());
  const _meta = { 'ucp-agent': { profile: `${site.url}/agent` } };
  async function send(method, params) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const headers = { 'content-type': 'application/json', 'ucp-agent': 'UCP-Playground/1.0' };
    const request = { method: 'POST', url: `${shop.url}/mcp`, headers, body };
    await signWith(key, request);
    return fetch(request.url, request);
  }
  const clientInfo = { name: 'playground', version: '1' };
  const hello: any = await (
    await send('initialize', { protocolVersion: '2025-03-26', clientInfo, capabilities: {} })
  ).json();
  expect(Object.keys(hello.result)).toEqual(expect.arrayContaining(['protocolVersion', 'serverInfo', 'capabilities']));
  return async (name, args) => {
    const meta = { ..._meta, 'idempotency-key': randomUUID() };
    const response = await send('tools/call', { name, arguments: { ...args, meta }, _meta });
    const { payload, error } = readAnswer(name, 'mcp', response.status, response.headers, await response.json());
    expect(error).toBeUndefined();
    return payload;
  };
}

test('UCP Playground goes from a search to an order, by every tool of its guide', async () => {
  const call = await connectPlayground();
  const [{ id: productId }] = (await call('search_catalog', { query: 'organic coffee' })).products;
  const [variant] = (await call('get_product', { id: productId })).product.variants;
  expect((await call('lookup_catalog', { ids: [variant.id] })).products[0].id).toBe(productId);
  const cart = await call('create_cart', { line_items: lines({ [variant.id]: 1 }) });
  await call('update_cart', { id: cart.id, line_items: lines({ [variant.id]: 2 }) });
  const total = 2 * variant.price.amount;
  expect(totalOf(await call('get_cart', { id: cart.id }))).toBe(total);

  const { id, status, line_items } = await call('create_checkout', { cart_id: cart.id });
  expect(status).toBe('incomplete');
  const addressed = await call('update_checkout', { id, line_items, buyer: BUYER, ...deliveryTo() });
  await call('update_checkout', { id, ...echo(addressed, slotsOf(addressed)[1].id), ...card() });
  expect((await call('get_checkout', { id })).status).toBe('ready_for_complete');

  const declined = await call('complete_checkout', { id, ...card('fail_token') });
  expect([declined.order, codesOf(declined)]).toEqual([undefined, expect.arrayContaining(['payment_failed'])]);
  const completed = await call('complete_checkout', { id, ...card() });
  expect([completed.status, totalOf(completed)]).toEqual(['completed', total]);
  expect(JSON.stringify(completed)).not.toContain('credential');
  expect(totalOf(await call('get_order', { id: completed.order.id }))).toBe(total);

  const other = await call('create_checkout', { line_items: lines({ [variant.id]: 1 }) });
  expect((await call('cancel_checkout', { id: other.id })).status).toBe('canceled');
});
