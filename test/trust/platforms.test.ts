import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { codesOf, lines, TRANSPORTS } from '../support/agent.ts';
import { startShop } from '../support/shop.ts';
import { outcomeOf, SMALL_SHOP, startPlatform } from './platform.ts';

let shop, platform, other;
beforeAll(async () => {
  shop = await startShop(SMALL_SHOP);
});
afterAll(() => shop.stop());
beforeEach(async () => {
  [platform, other] = await Promise.all([startPlatform(), startPlatform()]);
  await shop.configure({ agents: {} });
});
afterEach(() => Promise.all([platform.stop(), other.stop()]));

const outcome = async (options) => outcomeOf(await shop.agent.send('search_catalog', { query: 'milk' }, options));
const withKey = (secret, profile) => ({ profile, headers: { 'x-api-key': secret } });

async function command(...args) {
  const { code, stdout, stderr } = await shop.storage.cli(['platform', ...args]);
  expect(code, stderr).toBe(0);
  await shop.refresh();
  return stdout.trim();
}

test('a blocked platform is refused however it calls, with no fetch of its profile, until it is reset', async () => {
  const secret = await command('create-key', platform.profile);
  await command('block', platform.profile);
  for (const options of [
    platform.signed,
    { profile: platform.profile, transport: 'rest' },
    { profile: `${platform.profile.replace('http', 'HTTP')}?again#top` },
    withKey(secret, null),
  ]) {
    expect(await outcome(options)).toBe('403 profile_not_trusted');
  }
  expect(platform.profileFetches()).toBe(0);
  expect(await outcome(other.signed)).toBe('200');
  await command('reset', platform.profile);
  expect(await outcome(platform.signed)).toBe('200');
});

test('with only_approved, a caller must be approved and prove it', async () => {
  await shop.configure({ agents: { only_approved: true } });
  await command('approve', platform.profile);
  const secret = await command('create-key', platform.profile);
  const token = await shop.token('shopper@example.com');
  for (const transport of TRANSPORTS) {
    const over = (options) => outcome({ ...options, transport });
    expect(await over(platform.signed)).toBe('200');
    expect(await over(withKey(secret, platform.profile))).toBe('200');
    expect(await over({ profile: platform.profile })).toBe('401 signature_missing');
    expect(await over({ profile: platform.profile, token })).toBe('401 signature_missing');
    expect(await over({ profile: platform.profile, prepare: other.prepare })).toBe('401 key_not_found');
    expect(await over(other.signed)).toBe('403 profile_not_trusted');
    expect(await over({ profile: null })).toBe('403 profile_not_trusted');
  }
});

test('an API key serves its own platform only, is no signature, and ends when it is revoked', async () => {
  const secret = await command('create-key', platform.profile);
  expect(await outcome(withKey(secret, platform.profile))).toBe('200');
  expect(await outcome({ ...withKey(secret, null), transport: 'rest' })).toBe('200');
  expect(await outcome({ ...withKey(secret, other.profile), ...other.signed })).toBe('403 profile_not_trusted');
  expect(await outcome(withKey(`${secret}0`, platform.profile))).toBe('401 identity_required');

  await shop.configure({ agents: { require_signatures: true } });
  expect(await outcome(withKey(secret, platform.profile))).toBe('401 signature_missing');

  const listing = await command('list');
  expect(listing).not.toContain(secret);
  await command('revoke-key', /key_\w+/.exec(listing.split('\n').at(-1))[0]);
  expect(await outcome(withKey(secret, platform.profile))).toBe('401 identity_required');
});

test('an unsigned caller that names an approved platform gets neither its carts nor its stored replies', async () => {
  await command('approve', platform.profile);
  const [cart, key] = [{ line_items: lines({ milk: 1 }) }, randomUUID()];
  const { id } = await shop.agent.call('create_cart', cart, { ...platform.signed, key });
  const impostor = shop.agent.with({ profile: platform.profile });
  expect(codesOf(await impostor.call('get_cart', undefined, { id }))).toEqual(['not_found']);
  expect((await impostor.call('create_cart', cart, { key })).id).not.toBe(id);
  expect((await shop.agent.call('create_cart', cart, { ...platform.signed, key })).id).toBe(id);
});

test.each([
  [['approve', 'platform.example'], 'HTTPS URL'],
  [['reset', 'https://unlisted.example/profile'], 'not listed'],
  [['revoke-key', 'key_none'], 'no key with that id'],
])('platform %j says what is wrong', async (args, cause) => {
  expect(await shop.storage.cli(['platform', ...args])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
});
