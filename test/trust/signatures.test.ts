import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { thumbprintOf } from '../../src/signatures/public-keys.ts';
import { TRANSPORTS } from '../support/agent.ts';
import { startShop } from '../support/shop.ts';
import { outcomeOf, SMALL_SHOP, startPlatform } from './platform.ts';
import { ALGORITHMS, newKey, sha256Digest, signWith } from './signer.ts';

// This shop requires signatures, so a call that succeeds was verified.
const settings = { agents: { require_signatures: true } };
let shop, platform;
beforeAll(async () => {
  shop = await startShop({ ...SMALL_SHOP, settings });
});
afterAll(() => shop.stop());
beforeEach(async () => {
  platform = await startPlatform();
});
afterEach(async () => {
  vi.useRealTimers();
  await platform.stop();
});

const search = (prepare, options = {}, at = shop) =>
  at.agent.send('search_catalog', { query: 'milk' }, { profile: platform.profile, prepare, ...options });
const outcome = async (prepare, options?, at?) => outcomeOf(await search(prepare, options, at));
const signed = (key, options?) => (request) => signWith(key, request, options);

describe.each(TRANSPORTS)('over %s', (transport) => {
  test.each(Object.keys(ALGORITHMS))('%s verifies, with and without a body', async (name: any) => {
    const key = newKey(name);
    platform.document.keys.push(key.jwk);
    expect(await outcome(signed(key), { transport })).toBe('200');
    const options = { transport, id: 'cart_é 1', profile: platform.profile, prepare: signed(key) };
    expect(outcomeOf(await shop.agent.send('get_cart', undefined, options))).toBe('200');
  });

  /** A request that has every component which UCP wants covered. */
  function full(request) {
    request.url += '?trace=1';
    request.headers['ucp-agent'] = `profile="${platform.profile}"`;
    request.headers['idempotency-key'] = randomUUID();
  }

  const header = (name, change) => (request) => {
    request.headers[name] = change(request.headers[name], request);
  };
  const otherBody = (request) => {
    request.body = request.body.replace('milk', 'wine');
  };
  const [INVALID, MISSING] = ['401 signature_invalid', '401 signature_missing'];

  test.each([
    ['nothing', () => {}, '200'],
    ['the path', (request) => Object.assign(request, { url: request.url.replace('?', '/?') }), INVALID],
    ['the query', (request) => Object.assign(request, { url: `${request.url}0` }), INVALID],
    ['UCP-Agent', header('ucp-agent', (value) => `${value}, version="2"`), INVALID],
    ['Idempotency-Key', header('idempotency-key', () => randomUUID()), INVALID],
    ['Content-Type', header('content-type', (value) => `${value}; charset=utf-8`), INVALID],
    ['the body', otherBody, '400 digest_mismatch'],
    ['the digest', header('content-digest', () => sha256Digest('')), '400 digest_mismatch'],
    [
      'the body and its digest',
      (request) => {
        otherBody(request);
        request.headers['content-digest'] = sha256Digest(request.body);
      },
      INVALID,
    ],
    ['the digest, to none', (request) => delete request.headers['content-digest'], INVALID],
    ['created', header('signature-input', (value) => value.replace(/created=\d+/, 'created=1')), INVALID],
    ['keyid', header('signature-input', (value) => value.replace('keyid="', 'keyid="x')), '401 key_not_found'],
    ['the signature', header('signature', () => `sig1=:${Buffer.alloc(64, 1).toString('base64')}:`), INVALID],
    ["the signature's length", header('signature', () => 'sig1=:AAAA:'), INVALID],
    ["the signature's label", header('signature', (value) => value.replace('sig1', 'sig2')), INVALID],
    ['Signature-Input, to nonsense', header('signature-input', () => '((('), INVALID],
    ['Signature, to none', (request) => delete request.headers.signature, MISSING],
    ['Signature-Input, to none', (request) => delete request.headers['signature-input'], MISSING],
  ])('altering %s after signing', async (_what, alter, expected) => {
    const answer = await search(
      async (request) => {
        full(request);
        await platform.prepare(request);
        alter(request);
      },
      { transport },
    );
    expect(outcomeOf(answer)).toBe(expected);
    if (transport === 'mcp') expect(answer.rpcCode).toBe({ 400: -32600, 401: -32000 }[answer.status]);
  });

  test.each([
    ['method', () => ({ method: 'PUT' })],
    ['shop', ({ url }) => ({ url: url.replace(shop.url, 'https://other-shop.example') })],
  ])('a signature made for another %s is refused', async (_what, other) => {
    expect(await outcome((request) => platform.prepare({ ...request, ...other(request) }), { transport })).toBe(
      INVALID,
    );
  });

  test.each([
    '@method',
    '@authority',
    '@path',
    '@query',
    'ucp-agent',
    'idempotency-key',
    'content-digest',
    'content-type',
  ])('a signature that leaves out %s counts as none', async (left) => {
    const { error } = await search(
      (request) => {
        full(request);
        return signWith(platform.key, request, { cover: (all) => all.filter((name) => name !== left) });
      },
      { transport },
    );
    expect(error).toMatchObject({ code: 'signature_missing', content: expect.stringContaining(`cover ${left}.`) });
  });
});

test('where none is required, too little coverage is let in as unsigned, but a bad signature is not', async () => {
  const open = await startShop(SMALL_SHOP);
  try {
    const forger = { ...newKey(), jwk: platform.key.jwk };
    const little = { cover: () => ['@method'] };
    expect(await outcome(undefined, {}, open)).toBe('200');
    expect(await outcome(signed(platform.key, little), {}, open)).toBe('200');
    expect(await outcome(signed(forger), {}, open)).toBe('401 signature_invalid');
    expect(await outcome(signed(forger, little), {}, open)).toBe('401 signature_invalid');
    expect(await outcome(undefined, { headers: { 'content-digest': sha256Digest('') } }, open)).toBe(
      '400 digest_mismatch',
    );
  } finally {
    await open.stop();
  }
});

test('of several signatures, one good one is enough', async () => {
  const both = async (request) => {
    await signWith(newKey(), request, { label: 'first' });
    await signWith(platform.key, request, { label: 'second' });
  };
  expect(await outcome(both)).toBe('200');
});

test.each([
  [{ alg: 'ecdsa-p256-sha256', nonce: 'n', expires: new Date(Date.now() + 3_600_000) }, '200'],
  [{ created: null }, '200'],
  [{ alg: 'ed25519' }, '401 signature_invalid'],
  [{ expires: new Date(Date.now() - 120_000) }, '401 signature_invalid'],
  [{ tag: 'for-a-proxy' }, '401 signature_missing'],
  [{ tag: 'web-bot-auth' }, '401 signature_invalid'],
])('with the parameters %j', async (parameters, expected) => {
  expect(await outcome(signed(platform.key, { parameters }))).toBe(expected);
});

test("Web Bot Auth verifies where the key's id is its thumbprint and Signature-Agent is covered", async () => {
  const key = newKey('Ed25519');
  key.jwk.kid = thumbprintOf(key.jwk);
  platform.document.keys = [key.jwk];
  const headers = { 'signature-agent': 'sig1="https://platform.example"' };
  const parameters = { tag: 'web-bot-auth' };
  const cover = (all) => [...all, '"signature-agent";key="sig1"'];
  expect(await outcome(signed(key, { parameters, cover }), { headers })).toBe('200');
  expect(await outcome(signed(key, { parameters }), { headers })).toBe('401 signature_missing');
});

test('keys of other types or uses are passed over, and the older signing_keys is read', async () => {
  const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 }).publicKey.export({ format: 'jwk' });
  const as = (jwk) => ({ ...platform.key, jwk: { ...platform.key.jwk, ...jwk } });
  const others = [as({ ...rsa, kid: 'rsa' }), as({ kid: 'enc', use: 'enc' }), as({ kid: 'ops', key_ops: ['sign'] })];
  platform.document.keys = others.map(({ jwk }) => jwk);
  platform.document.signing_keys = [platform.key.jwk];
  const outcomes = [];
  for (const key of [platform.key, ...others]) outcomes.push(await outcome(signed(key)));
  expect(outcomes).toEqual(['200', '400 algorithm_unsupported', '401 key_not_found', '401 key_not_found']);
});

test('a shop with no public URL verifies under any of its loopback names', async () => {
  const viaLocalhost = (request) =>
    platform.prepare(Object.assign(request, { url: request.url.replace('127.0.0.1', 'localhost') }));
  expect(await outcome(viaLocalhost)).toBe('200');
});

test('behind a proxy, the signature is for the public URL, whatever the forwarding headers say', async () => {
  const [publicUrl, profile] = ['https://shop.example', 'https://platform.example/profile'];
  const behind = await startShop({
    ...SMALL_SHOP,
    settings: { agents: { ...settings.agents, platforms: [{ profile, document: platform.document }] } },
    deployment: { publicUrl, trustProxy: '127.0.0.1' },
  });
  const forwardedFrom = (origin) => async (request) => {
    await platform.prepare({ ...request, url: request.url.replace(behind.url, origin) });
    Object.assign(request.headers, { 'x-forwarded-host': new URL(origin).host, 'x-forwarded-for': '192.0.2.1' });
  };
  try {
    for (const transport of TRANSPORTS) {
      const through = (origin) => outcome(forwardedFrom(origin), { transport, profile }, behind);
      expect(await through(publicUrl)).toBe('200');
      expect(await through('https://other-shop.example')).toBe('401 signature_invalid');
      expect(await through(behind.url)).toBe('401 signature_invalid');
    }
  } finally {
    await behind.stop();
  }
});

describe("a platform's key rotation", () => {
  const later = (minutes) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });

  test('a new key works at once, and the old one until it is withdrawn', async () => {
    expect(await outcome(platform.prepare)).toBe('200');
    const next = newKey('Ed25519');
    platform.document.keys.push(next.jwk);
    expect([await outcome(signed(next)), await outcome(platform.prepare)]).toEqual(['200', '200']);
    platform.document.keys.shift();
    later(5);
    expect([await outcome(platform.prepare), await outcome(signed(next))]).toEqual(['401 key_not_found', '200']);
  });

  test('unknown keys make us fetch the profile once a minute at most', async () => {
    await search(platform.prepare);
    const keys = [newKey(), newKey(), newKey()];
    for (const key of keys) expect(await outcome(signed(key))).toBe('401 key_not_found');
    expect(platform.profileFetches()).toBe(2);
    platform.document.keys.push(keys[0].jwk);
    later(1.1);
    expect(await outcome(signed(keys[0]))).toBe('200');
    expect(platform.profileFetches()).toBe(3);
  });

  test("a key that the shop's own copy of the profile lacks is looked for in the published one", async () => {
    const document = { ...platform.document, keys: [] };
    await shop.configure({ agents: { ...settings.agents, platforms: [{ profile: platform.profile, document }] } });
    expect(await outcome(platform.prepare)).toBe('200');
  });

  test("known keys go on working while the platform's site is down", async () => {
    await search(platform.prepare);
    platform.routes['/profile'] = (_request, response) => response.writeHead(503).end();
    later(30);
    expect(await outcome(platform.prepare)).toBe('200');
    expect(platform.profileFetches()).toBe(2);
  });
});
