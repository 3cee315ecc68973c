import { get } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { Storage, startShop } from '../support/shop.ts';

let shop;
beforeAll(async () => {
  shop = await startShop();
});
afterAll(() => shop.stop());

test('health and readiness answer whatever host a load balancer names', async () => {
  for (const path of ['/healthz', '/readyz']) {
    const status = await new Promise((resolve) =>
      get(shop.url + path, { headers: { host: 'node-1.internal' } }, (reply) => resolve(reply.resume().statusCode)),
    );
    expect(status).toBe(200);
  }
});

test('metrics count calls by operation, transport and outcome', async () => {
  await shop.agent.call('search_catalog', { query: 'milk' });
  await shop.agent.call('search_catalog', { query: 'eggs' });
  await shop.agent.call('get_cart', undefined, { id: 'none', transport: 'rest' });
  await shop.agent.send('create_cart', { line_items: 7 }, { transport: 'rest' });
  const text = await (await fetch(`${shop.url}/metrics`)).text();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'ucp_grocer_calls_total{operation="search_catalog",transport="mcp",outcome="ok"} 2',
      'ucp_grocer_calls_total{operation="get_cart",transport="rest",outcome="not_found"} 1',
      'ucp_grocer_calls_total{operation="create_cart",transport="rest",outcome="invalid_request"} 1',
      'ucp_grocer_call_duration_seconds_count{operation="search_catalog"} 2',
      'ucp_grocer_http_responses_total{status="400"} 1',
      'ucp_grocer_database_up 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
});

test('metrics are closed to a request that came through a proxy', async () => {
  const response = await fetch(`${shop.url}/metrics`, { headers: { 'x-forwarded-for': '203.0.113.9' } });
  expect(response.status).toBe(401);
});

test.each([
  [undefined, undefined, 401],
  [undefined, 'Bearer undefined', 401],
  ['', 'Bearer ', 401],
  ['sesame', 'Bearer barley', 401],
  ['sesame', 'Bearer sesame', 200],
])('a public shop with the metrics token %j answers %j with %i', async (metricsToken, authorization, status) => {
  const open = await startShop({ empty: true, deployment: { publicUrl: 'https://shop.example.com', metricsToken } });
  onTestFinished(() => open.stop());
  expect((await fetch(`${open.url}/metrics`, { headers: authorization ? { authorization } : {} })).status).toBe(status);
});

test('the log is JSON, names each request by its id, holds no cart id, and is written out on shutdown', async () => {
  const storage = await Storage.create();
  onTestFinished(() => storage.remove());
  const server = await storage.serve(['--demo']);
  const agent = new Agent(server.url);
  const given = await agent.send('search_catalog', { query: 'milk' }, { headers: { 'request-id': 'trip-7' } });
  const made = await agent.send('get_cart', undefined, { id: 'cart_secret', transport: 'rest' });
  expect(given.headers.get('request-id')).toBe('trip-7');
  expect(await server.stop()).toBe(0);

  const lines = server.log().split('\n');
  expect(lines.filter((line) => line.includes('request_id')).map((line) => JSON.parse(line))).toMatchObject([
    { level: 'info', request_id: 'trip-7', route: '/mcp', tool: 'search_catalog', status: 200 },
    { level: 'info', request_id: made.headers.get('request-id'), route: '/carts/:id', status: 200 },
  ]);
  expect(server.log()).not.toContain('cart_secret');
});
