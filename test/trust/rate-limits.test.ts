import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { TRANSPORTS } from '../support/agent.ts';
import { startShop } from '../support/shop.ts';
import { outcomeOf, SMALL_SHOP, startPlatform } from './platform.ts';

const LIMITS = { address: 2, shopper: 3, platform: 4, approved_platform: 6, profile_fetches: 1 };
const TRIES = 8;

let shop, platform;
let addresses = 0;
beforeAll(async () => {
  // Allowances refill by this clock, which moves only when a test moves it.
  vi.useFakeTimers({ toFake: ['performance'] });
  shop = await startShop({
    ...SMALL_SHOP,
    deployment: { rateLimit: true, publicUrl: 'http://localhost:1', trustProxy: '127.0.0.1' },
  });
});
afterAll(() => shop.stop());
beforeEach(async () => {
  platform = await startPlatform();
  await shop.configure({ agents: { limits_per_minute: LIMITS } });
});
afterEach(() => platform.stop());

const from = (address = `192.0.2.${++addresses}`, headers = {}) => ({
  headers: { 'x-forwarded-for': address, ...headers },
});
const signedBy = ({ profile, prepare }) => ({
  profile,
  prepare: (request) => prepare({ ...request, url: request.url.replace(shop.url, shop.server.url) }),
});
const search = (options, at = shop) => at.agent.send('search_catalog', { query: 'milk' }, options);
const approve = () =>
  shop.configure({
    agents: { limits_per_minute: LIMITS, platforms: [{ profile: platform.profile, status: 'approved' }] },
  });

/** How many of a burst of calls get past the limit. `options` may be a function that gives those of each call. */
async function admitted(options, at = shop) {
  let count = 0;
  for (let call = 0; call < TRIES; call++) {
    if ((await search(typeof options === 'function' ? options(call) : options, at)).status !== 429) count++;
  }
  return count;
}

test.each(TRANSPORTS)('over %s a stranger is limited by address, and told when to come back', async (transport) => {
  const options = { ...from(), transport };
  expect(await admitted(options)).toBe(LIMITS.address);
  const { headers, error, rpcCode } = await search(options);
  expect([headers.get('retry-after'), error.code, error.retry_after]).toEqual(['30', 'rate_limited', 30]);
  expect(rpcCode).toBe(transport === 'mcp' ? -32000 : undefined);
  expect(await admitted(from())).toBe(LIMITS.address);
  vi.advanceTimersByTime(30_000);
  expect(await admitted(options)).toBe(1);
});

test.each([
  ['an IPv6 network', (call) => `2001:db8:0:1::${call + 1}`],
  ['an address with changing ports', (call) => `198.51.100.1:${4000 + call}`],
  ['a client that makes up forwarding hops', (call) => `203.0.113.${call}, 198.51.100.2`],
])('%s is one stranger', async (_who, address) => {
  expect(await admitted((call) => from(address(call)))).toBe(LIMITS.address);
});

test('a shopper has an allowance of their own, from any address', async () => {
  const [token, neighbour] = [await shop.token('one@example.com'), await shop.token('two@example.com')];
  expect(await admitted(() => ({ ...from(), token }))).toBe(LIMITS.shopper);
  const crowded = from();
  await admitted(crowded);
  expect(await admitted({ ...crowded, token: neighbour })).toBe(LIMITS.shopper);
});

test('a platform that signs has one allowance across its addresses', async () => {
  expect(await admitted(() => ({ ...from(), ...signedBy(platform) }))).toBe(LIMITS.platform);
});

test("callers that only name an approved platform get a stranger's allowance, and leave its own whole", async () => {
  await approve();
  const address = from();
  expect(await admitted({ ...address, profile: platform.profile })).toBe(LIMITS.address);
  const forged = { profile: platform.profile, prepare: platform.prepare };
  expect(outcomeOf(await search({ ...from(), ...forged }))).toBe('401 signature_invalid');
  expect(await admitted({ ...from(), ...forged })).toBe(LIMITS.address);
  expect(await admitted({ ...address, ...signedBy(platform) })).toBe(LIMITS.approved_platform);
});

test("one shopper cannot use up their platform's allowance", async () => {
  await approve();
  const options = { ...from(), ...signedBy(platform) };
  expect(await admitted({ ...options, token: await shop.token('three@example.com') })).toBe(LIMITS.shopper);
  expect(await admitted(options)).toBe(LIMITS.approved_platform - LIMITS.shopper);
});

test('guessing at tokens or keys is limited by address', async () => {
  expect(await admitted({ ...from(), token: 'guess' })).toBe(LIMITS.address);
  expect(await admitted(from(undefined, { 'x-api-key': 'guess' }))).toBe(LIMITS.address);
});

test('a stranger cannot make the shop fetch profile after profile', async () => {
  const address = from();
  await admitted((call) => ({ ...address, profile: `${platform.profile}?${call}` }));
  expect(platform.profileFetches()).toBe(LIMITS.profile_fetches);
});

test('each call of an MCP batch counts', async () => {
  const call = (id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'search_locations' } });
  const response = await fetch(`${shop.url}/mcp`, {
    method: 'POST',
    ...from(),
    body: JSON.stringify([1, 2, 3].map(call)),
  });
  expect((await response.json()).map(({ error }) => error?.data.code)).toEqual([undefined, undefined, 'rate_limited']);
});

test('limits can be turned off', async () => {
  const free = await startShop({ ...SMALL_SHOP, settings: { agents: { limits_per_minute: LIMITS } } });
  expect(await admitted({}, free).finally(() => free.stop())).toBe(TRIES);
});
