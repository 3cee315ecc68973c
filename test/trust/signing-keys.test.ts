import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startServer } from '../../src/app.ts';
import { queueWebhook } from '../../src/webhooks/webhooks.ts';
import { startShop } from '../support/shop.ts';
import { startPlatform } from './platform.ts';

let shop, platform;
beforeEach(async () => {
  [shop, platform] = await Promise.all([startShop({ empty: true }), startPlatform()]);
});
afterEach(async () => {
  vi.useRealTimers();
  await Promise.all([shop.stop(), platform.stop()]);
});

const profileOf = async ({ url }) => (await fetch(`${url}/.well-known/ucp`)).json();
const published = async (node = shop) => (await profileOf(node)).keys.map(({ kid }) => kid);
const later = (minutes) =>
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + minutes * 60_000 });

async function signingKey() {
  const orderId = `order_${platform.received().length}`;
  const webhook = { receiver: 'platform', url: platform.webhookUrl, orderId, body: JSON.stringify({ id: orderId }) };
  await shop.database.write((tx) => queueWebhook(tx, webhook, 1));
  return (await platform.webhooks(shop.url, 1, orderId))[0].kid;
}

test('nodes that start together make one key, and publish only its public half, under both names', async () => {
  await shop.database.write((tx) => tx.deleteFrom('signing_keys').execute());
  const nodes = await Promise.all([1, 2].map(() => startServer({ ...shop.storage, port: 0, logLevel: 'error' })));
  const profiles = await Promise.all(nodes.map(profileOf)).finally(() =>
    Promise.all(nodes.map((node) => node.close())),
  );
  const { keys } = profiles[0];
  expect(keys.map((key) => Object.keys(key).sort())).toEqual([['alg', 'crv', 'kid', 'kty', 'use', 'x', 'y']]);
  expect(profiles).toMatchObject([{ signing_keys: keys }, { keys }]);
});

test('a new key is published before it signs, and the old one stays for seven days after', async () => {
  const [old] = await published();
  expect((await shop.storage.cli(['signing-key', 'rotate'])).code).toBe(0);
  const [next] = await published();
  expect((await shop.storage.cli(['signing-key', 'list'])).stdout).toMatch(
    new RegExp(`^${next}  will sign from .*\n${old}  signs since .*published until`),
  );
  expect(await signingKey()).toBe(old);
  later(11);
  expect(await signingKey()).toBe(next);
  later(7 * 24 * 60 - 5);
  expect(await published()).toEqual([next, old]);
  later(5);
  expect(await published()).toEqual([next]);
});

test('a compromised key is withdrawn at once', async () => {
  const [old] = await published();
  await shop.storage.cli(['signing-key', 'rotate', '--compromised']);
  expect(await published()).toEqual([await signingKey()]);
  expect(await published()).not.toContain(old);
});
