import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { queueWebhook } from '../../src/webhooks/webhooks.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { startShop } from '../support/shop.ts';
import { startPlatform } from './platform.ts';

const lookup = (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);

let shop, admin, platform;
beforeAll(async () => {
  shop = await startShop({ empty: true });
  admin = await shop.admin();
});
afterAll(() => shop.stop());
beforeEach(async () => {
  platform = await startPlatform();
});
afterEach(async () => {
  await shop.database.write((tx) => tx.deleteFrom('outbox').execute());
  await platform.stop();
});

function queue(id, version, { to = shop, receiver = 'platform', url = platform.webhookUrl } = {}) {
  const body = JSON.stringify({ id, version, note: 'crème fraîche 🥛' });
  return to.database.write((tx) => queueWebhook(tx, { receiver, url, orderId: id, body }, version));
}

const listed = async (query = '', api = admin) => (await api('GET', `/webhooks${query}`)).body.webhooks;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

/** Queues a webhook that has been tried for three days, and whose last attempt fails. */
async function queueFailed(id, version) {
  const before = (await listed('?status=failed')).length;
  platform.answers.push(500);
  await shop.database.write(async (tx) => {
    await queueWebhook(
      tx,
      { receiver: 'platform', url: platform.webhookUrl, orderId: id, body: JSON.stringify({ id, version }) },
      version,
    );
    await tx
      .updateTable('outbox')
      .set({ created_at: Date.now() - 4 * 86_400_000 })
      .execute();
  });
  await eventually(async () => expect(await listed('?status=failed')).toHaveLength(before + 1));
}

test.each(['platform', 'grocer'])("the %s gets the bare order, signed, with UCP's headers", async (receiver) => {
  await queue('order_1', 1, { receiver, url: `${platform.webhookUrl}?shop=a b#top` });
  const [{ order, headers, url }] = await platform.webhooks(shop.url);
  expect(order).toEqual({ id: 'order_1', version: 1, note: 'crème fraîche 🥛' });
  expect(url).toBe('/webhooks?shop=a%20b');
  expect(headers['signature-input']).toContain('"@query"');
  expect(headers['ucp-agent']).toBe(`profile="${shop.url}/.well-known/ucp"`);
  expect(headers['webhook-id']).toMatch(/^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect(Math.abs(headers['webhook-timestamp'] - Date.now() / 1000)).toBeLessThan(60);
  await eventually(async () => expect(await listed()).toEqual([]));
});

test('after a 500 it is sent again with the same id, timestamp and body, and later versions wait for it', async () => {
  platform.answers.push(500);
  for (const version of [1, 2, 3]) await queue('order_1', version);
  const attempts = await platform.webhooks(shop.url, 4);
  expect(attempts.map(({ order }) => order.version)).toEqual([1, 1, 2, 3]);
  const [first, again, second] = attempts.map(({ headers, body }) => [
    headers['webhook-id'],
    headers['webhook-timestamp'],
    body,
  ]);
  expect(again).toEqual(first);
  expect(second[0]).not.toBe(first[0]);
});

test('a receiver that hangs holds up no other', async () => {
  platform.routes['/hangs'] = () => {};
  await queue('order_1', 1, { url: `${platform.url}/hangs` });
  await queue('order_1', 1);
  await platform.webhooks(shop.url);
  await eventually(async () => expect(await listed()).toMatchObject([{ url: `${platform.url}/hangs`, attempts: 1 }]));
  expect((await listed())[0].last_error).toBeUndefined();
});

test('a receiver with more hanging webhooks than its share holds up no other', async () => {
  const hanging = await startLoopbackServer({ '/a': () => {}, '/b': () => {} });
  try {
    await Promise.all(
      Array.from({ length: 80 }, (_, index) => queue(`slow_${index}`, 1, { url: `${hanging.url}/${'ab'[index % 2]}` })),
    );
    await eventually(() => expect(hanging.requests).toHaveLength(32));
    await queue('order_1', 1);
    await platform.webhooks(shop.url);
    expect(hanging.requests).toHaveLength(32);
    expect((await listed('?limit=100')).filter(({ last_error }) => last_error)).toEqual([]);
  } finally {
    await hanging.stop();
  }
});

test("a slow receiver's backlog holds up no other", async () => {
  const held = [];
  const slow = await startLoopbackServer({ '/a': (_request, response) => held.push(response) });
  // Each answer makes room for one more, so the receiver is never seen to be full.
  let answering: NodeJS.Timeout;
  try {
    await Promise.all(Array.from({ length: 400 }, (_, index) => queue(`slow_${index}`, 1, { url: `${slow.url}/a` })));
    await eventually(() => expect(held).toHaveLength(32));
    answering = setInterval(() => held.shift()?.end(), 25);
    await eventually(() => expect(slow.requests.length).toBeGreaterThan(34));
    await queue('order_1', 1);
    await platform.webhooks(shop.url);
    expect(slow.requests.length).toBeLessThan(200);
  } finally {
    clearInterval(answering);
    await slow.stop();
    await shop.database.write((tx) => tx.deleteFrom('outbox').execute());
  }
});

test.each(['platform', 'grocer'])(
  "a redirect by the %s's receiver is a failure, and is not followed",
  async (receiver) => {
    platform.routes['/moved'] = (_request, response) => response.writeHead(307, { location: '/webhooks' }).end();
    await queue('order_1', 1, { receiver, url: `${platform.url}/moved` });
    await eventually(async () => expect((await listed())[0].last_error).toContain('307'));
    expect(platform.received()).toEqual([]);
  },
);

test("a real shop calls its own internal URL, but not a platform's", async () => {
  const real = await startShop({ empty: true, sandbox: false, deployment: { lookup } });
  try {
    const disguised = platform.webhookUrl.replace('http://127.0.0.1', 'https://platform.test');
    for (const url of [platform.webhookUrl, disguised, 'not a URL']) await queue('theirs', 1, { to: real, url });
    await queue('ours', 1, { to: real, receiver: 'grocer' });
    const api = await real.admin();
    await eventually(async () => {
      const reasons = (await listed('', api)).map(({ last_error }) => last_error).sort();
      expect(reasons).toEqual(
        ['absolute URL', 'loopback', 'public address'].map((text) => expect.stringContaining(text)),
      );
    });
    expect((await platform.webhooks(real.url)).map(({ order }) => order.id)).toEqual(['ours']);
  } finally {
    await real.stop();
  }
});

test('staff list failed webhooks a page at a time, and retry one', async () => {
  await queueFailed('order_1', 1);
  await queueFailed('order_2', 1);
  expect(await listed('?status=waiting')).toEqual([]);
  const { body } = await admin('GET', '/webhooks?limit=1');
  expect(body).toMatchObject({
    has_more: true,
    webhooks: [{ status: 'failed', order_id: 'order_1', attempts: 1, last_error: 'it answered with status 500' }],
  });
  const [{ id }] = body.webhooks;
  expect((await admin('GET', `/webhooks?after=${id}`)).body).toMatchObject({
    has_more: false,
    webhooks: [{ order_id: 'order_2' }],
  });

  expect((await admin('POST', `/webhooks/${id}/retry`)).status).toBe(204);
  await platform.webhooks(shop.url, 2, 'order_1');
  await eventually(async () => expect(await listed()).toMatchObject([{ order_id: 'order_2' }]));
  expect((await admin('POST', `/webhooks/${id}/retry`)).status).toBe(404);
  expect((await (await shop.admin(['catalog']))('GET', '/webhooks')).status).toBe(403);
});

test('an old version of an order is never sent after a newer one', async () => {
  await queueFailed('order_1', 1);
  await queueFailed('order_1', 2);
  const [older, newer] = await listed();
  expect(await admin('POST', `/webhooks/${older.id}/retry`)).toMatchObject({
    status: 409,
    body: { content: expect.stringContaining(newer.id) },
  });
  await admin('POST', `/webhooks/${newer.id}/retry`);
  await eventually(async () => expect(await listed()).toEqual([]));
  expect((await platform.webhooks(shop.url, 3)).map(({ order }) => order.version)).toEqual([1, 2, 2]);
});
