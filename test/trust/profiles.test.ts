import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { TRANSPORTS } from '../support/agent.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { outcomeOf, SMALL_SHOP, startPlatform } from './platform.ts';

const shop = useShop(SMALL_SHOP);
let platform;
beforeEach(async () => {
  platform = await startPlatform();
});
afterEach(async () => {
  vi.useRealTimers();
  await platform.stop();
});

const search = (options = {}, at = shop) =>
  at.agent.send('search_catalog', { query: 'milk' }, { profile: platform.profile, ...options });
const later = (seconds) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + seconds * 1000 });
const answer =
  (status, body = '', headers = {}) =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);
const padded = (bytes) => JSON.stringify({ ...platform.document, padding: 'x'.repeat(bytes) });

test.each([
  ['is missing', () => answer(404), '424 profile_unreachable', 'status 404'],
  ['redirects', () => answer(302, '', { location: '/moved' }), '424 profile_unreachable', 'no redirect'],
  ['is cut off', () => (_request, response) => response.destroy(), '424 profile_unreachable', 'could not be fetched'],
  ['is a web page', () => answer(200, '<html>internal</html>'), '422 profile_malformed', 'is not JSON.'],
  ['has no version', () => ({ ucp: {} }), '422 profile_malformed', '$.ucp.version'],
  ['is too large', () => answer(200, padded(300_000)), '422 profile_malformed', 'larger than'],
  [
    'holds a private key',
    () => ({ ...platform.document, keys: [{ ...platform.key.jwk, d: 'internal' }] }),
    '422 profile_malformed',
    '$.keys[0]',
  ],
  ['is of another release', () => ({ ucp: { version: '2026-04-08' } }), '422 version_unsupported', '2026-08-25'],
])('a profile that %s is refused with the cause, and nothing of its body', async (_what, route, expected, cause) => {
  Object.assign(platform.routes, { '/profile': route(), '/moved': platform.document });
  for (const transport of TRANSPORTS) {
    const reply = await search({ transport });
    expect(outcomeOf(reply)).toBe(expected);
    expect(reply.error.content).toContain(cause);
    expect(reply.error.content).not.toContain('internal');
    expect(reply.rpcCode).toBe(transport === 'mcp' ? -32001 : undefined);
  }
  expect(platform.requests.map(({ url }) => url)).toEqual(['/profile']);
});

test('a profile of 128 KiB, with a byte order mark, is read', async () => {
  platform.routes['/profile'] = answer(200, `\uFEFF${padded(128 * 1024)}`);
  expect(outcomeOf(await search())).toBe('200');
});

test("calls at once share a fetch, which carries nothing of the caller's, and no-store is kept a minute", async () => {
  platform.routes['/profile'] = answer(200, padded(0), { 'cache-control': 'no-store' });
  const token = await shop.token('shopper@example.com');
  await Promise.all([1, 2, 3].map(() => search({ token })));
  later(55);
  await search();
  expect(platform.profileFetches()).toBe(1);
  expect(platform.requests[0].headers).not.toHaveProperty('authorization');
});

test('a change shows once max-age has passed, and no call waits for it', async () => {
  const serve = () => {
    platform.routes['/profile'] = answer(200, padded(0), { 'cache-control': 'public, max-age=600' });
  };
  serve();
  await search();
  platform.document.ucp.version = '2026-04-08';
  serve();
  later(590);
  await search();
  expect(platform.profileFetches()).toBe(1);
  later(20);
  expect(outcomeOf(await search())).toBe('200');
  await vi.waitFor(async () => expect(outcomeOf(await search())).toBe('422 version_unsupported'), { timeout: 10_000 });
});

test('a real shop calls loopback only when it is told that it may', async () => {
  const real = await shopForTest({ ...SMALL_SHOP, sandbox: false });
  expect((await search({}, real)).error).toMatchObject({
    code: 'invalid_profile_url',
    content: expect.stringContaining('--allow-loopback'),
  });
  const told = await shopForTest({ ...SMALL_SHOP, sandbox: false, deployment: { allowLoopback: true } });
  expect(outcomeOf(await search({}, told))).toBe('200');
});

// Every URL here leads to the test's own platform, should the guard let it through.
describe('a public shop', () => {
  function lookup(hostname, { all }, done) {
    if (hostname === 'nowhere.example') return done(Object.assign(new Error('ENOTFOUND'), { syscall: 'getaddrinfo' }));
    const [address, family] = hostname === 'mapped.example' ? ['::ffff:127.0.0.1', 6] : ['127.0.0.1', 4];
    return all ? done(null, [{ address, family }]) : done(null, address, family);
  }
  const open = useShop({
    ...SMALL_SHOP,
    deployment: { publicUrl: 'https://shop.example', allowLoopback: true, lookup },
  });
  const NOT_PUBLIC = 'does not resolve to a public address';

  test.each([
    ['https://127.0.0.1', 'loopback'],
    ['https://localhost', 'loopback'],
    ['https://2130706433', 'loopback'],
    ['https://[::ffff:127.0.0.1]', NOT_PUBLIC],
    ['https://internal.example', NOT_PUBLIC],
    ['https://mapped.example', NOT_PUBLIC],
    ['https://nowhere.example', NOT_PUBLIC],
    ['http://internal.example', 'not HTTPS'],
    ['https://user:secret@internal.example', 'user name'],
    ['//internal.example', 'absolute'],
  ])('refuses a profile at %s', async (start, cause) => {
    const reply = await search({ profile: `${start}:${new URL(platform.url).port}/profile` }, open);
    expect(outcomeOf(reply)).toBe('400 invalid_profile_url');
    expect(reply.error.content).toContain(cause);
  });
});
