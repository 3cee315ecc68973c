import { createPublicKey } from 'node:crypto';
import { createVerifier, httpbis } from 'http-message-signatures';
import { expect, vi } from 'vitest';
import { CAPABILITY, UCP_VERSION } from '../../src/ucp.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { newKey, sha256Digest, signWith } from './signer.ts';

/** For tests in which the range does not matter. It starts more quickly than the demo. */
export const SMALL_SHOP = {
  stores: 'Store code,Business name,Country / Region,Postal code\nmain,Main Street,US,60614',
  products: 'id,title,price\nmilk,Whole Milk (1 gal),3.99',
};

/** Such as `200` or `401 signature_invalid`. */
export function outcomeOf({ status, error }) {
  return error ? `${status} ${error.code}` : String(status);
}

/**
 * Checks a request or response that a shop signed, as a platform would: with an independent library, against the keys
 * in the shop's profile. Gives the id of the key.
 */
export async function expectSignedBy(shopUrl, message, body, requiredFields) {
  const { keys } = await (await fetch(`${shopUrl}/.well-known/ucp`)).json();
  let used;
  async function keyLookup({ keyid }) {
    used = keys.find(({ kid }) => kid === keyid);
    return used && { verify: createVerifier(createPublicKey({ key: used, format: 'jwk' }), 'ecdsa-p256-sha256') };
  }
  const config = { keyLookup, requiredFields: [...requiredFields, 'content-digest', 'content-type'] };
  expect(await httpbis.verifyMessage(config, message)).toBe(true);
  expect(message.headers['content-digest']).toBe(sha256Digest(body));
  return used.kid;
}

/**
 * An agent platform on loopback, with every capability, a signing key and a webhook receiver.
 * `shop.agent.with(platform.signed)` calls as that platform; `shop.agent.with({ profile: platform.profile })` only
 * names it.
 */
export async function startPlatform({ key = newKey() } = {}) {
  const server = await startLoopbackServer();
  const [profile, webhookUrl] = [`${server.url}/profile`, `${server.url}/webhooks`];
  const capabilities: any = Object.fromEntries(
    Object.values(CAPABILITY).map((name) => [name, [{ version: UCP_VERSION }]]),
  );
  capabilities[CAPABILITY.order][0].config = { webhook_url: webhookUrl };
  /** Served as it is at the time, so a test may change it. */
  const document: any = { ucp: { version: UCP_VERSION, capabilities }, keys: [key.jwk] };
  /** The statuses with which the next webhooks are answered. After them, 200. */
  const answers: number[] = [];
  server.routes['/profile'] = document;
  server.routes['/webhooks'] = (_request, response) => response.writeHead(answers.shift() ?? 200).end('{}');
  const requestsTo = (path) => server.requests.filter(({ url }) => url.split('?')[0] === path);
  const prepare = (request) => signWith(key, request);

  return {
    ...server,
    profile,
    document,
    key,
    webhookUrl,
    answers,
    prepare,
    signed: { profile, prepare },
    profileFetches: () => requestsTo('/profile').length,
    /** Every attempt so far, unchecked. */
    received: () => requestsTo('/webhooks'),
    /** Waits for `count` attempts, of one order or of all, checks their signatures, and gives `{ order, headers }`. */
    async webhooks(shopUrl, count = 1, orderId?) {
      const attempts = () =>
        requestsTo('/webhooks')
          .map((request) => ({ ...request, order: JSON.parse(request.body) }))
          .filter(({ order }) => orderId === undefined || order.id === orderId);
      await vi.waitFor(() => expect(attempts().length).toBeGreaterThanOrEqual(count), { timeout: 20_000 });
      const checked = [];
      for (const attempt of attempts()) {
        const message = { method: attempt.method, url: server.url + attempt.url, headers: attempt.headers };
        const covered = ['@method', '@authority', '@path', 'ucp-agent', 'webhook-id', 'webhook-timestamp'];
        checked.push({ ...attempt, kid: await expectSignedBy(shopUrl, message, attempt.body, covered) });
      }
      return checked;
    },
  };
}
