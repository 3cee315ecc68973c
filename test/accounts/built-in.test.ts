import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { travelTo } from '../support/clock.ts';
import { shopForTest, storageForTest, useShop } from '../support/shop.ts';
import { link, newClient, statusWith } from './linking.ts';
import { Visitor } from './visitor.ts';

const password = 'long enough';
const inbox = [];
const deployment = { trustProxy: '127.0.0.1', publicUrl: 'https://shop.example.com' };
const smtp = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  closeTimeout: 10,
  async onData(stream, { envelope }, done) {
    inbox.push({ to: envelope.rcptTo[0].address, body: (await text(stream)).replaceAll('=\r\n', '') });
    done();
  },
});
beforeAll(async () => {
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  deployment.smtpUrl = `smtp://127.0.0.1:${smtp.server.address().port}`;
});
afterAll(() => smtp.close());
const shop = useShop({ empty: true, sandbox: false, deployment });

/** Takes the link out of the inbox. */
function mailedLink(email, purpose) {
  return vi.waitFor(() => {
    const index = inbox.findIndex(({ to, body }) => to === email && body.includes(`/account/${purpose}/`));
    if (index < 0) throw new Error('No such mail has come.');
    return /https:\S+/.exec(inbox.splice(index, 1)[0].body)[0];
  }, 20_000);
}

async function signUp(email) {
  const visitor = new Visitor(shop);
  expect((await visitor.post('/account/sign-up', { email, password })).path).toBe('/account');
  return visitor;
}

const from = (address) => new Visitor(shop, { 'x-forwarded-for': address });
const isSignedIn = async (visitor) => (await visitor.get('/account')).path === '/account';

test("an address is confirmed by its link, in the account's own browser, once", async () => {
  const visitor = await signUp('verify@example.com');
  const url = await mailedLink('verify@example.com', 'verify');
  expect((await new Visitor(shop).get(url)).path).toContain('/account/sign-in');
  expect((await (await signUp('stranger@example.com')).get(url)).status).toBe(404);
  expect((await visitor.get('/account')).text).toContain('Confirm your e-mail address');
  await visitor.post('/account/verify');
  const { text } = await visitor.get(await mailedLink('verify@example.com', 'verify'));
  expect([text.includes('is confirmed'), text.includes('Confirm your')]).toEqual([true, false]);
  expect((await visitor.get(url)).status).toBe(404);
});

test('signing out ends the session, and signing in ignores the case of the address', async () => {
  const visitor = await signUp('case@example.com');
  const copy = Object.assign(new Visitor(shop), { cookies: new Map(visitor.cookies) });
  await visitor.post('/account/sign-out');
  expect([await isSignedIn(visitor), await isSignedIn(copy)]).toEqual([false, false]);
  const refusals = [
    await visitor.post('/account/sign-in', { email: 'case@example.com', password: 'not the one' }),
    await visitor.post('/account/sign-in', { email: 'nobody@example.com', password }),
  ];
  for (const { text } of refusals) expect(text).toContain('address or the password is not right');
  await visitor.post('/account/sign-in', { email: ' Case@Example.COM ', password });
  expect(await isSignedIn(visitor)).toBe(true);
  travelTo(Date.now() + 15 * 86_400_000);
  expect(await isSignedIn(visitor)).toBe(false);
});

test('signing in leads only to pages of the shop', async () => {
  const visitor = await signUp('return@example.com');
  const ways = {
    '/account/details': '/account/details',
    '//other.example': '/account',
    '/\\other.example': '/account',
  };
  for (const [asked, reached] of Object.entries(ways)) {
    const path = `/account/sign-in?return_to=${encodeURIComponent(asked)}`;
    expect((await visitor.post(path, { email: 'return@example.com', password })).path).toBe(reached);
  }
});

test.each([
  [{ email: 'no address', password }, 'Enter an e-mail address'],
  [{ email: 'a@example.com,b@example.com', password }, 'Enter an e-mail address'],
  [{ email: 'short@example.com', password: 'short' }, '8 to 256 characters'],
  [{ email: 'nul\0@example.com', password }, 'NUL'],
])('signing up with %j is refused', async (fields, reason) => {
  const page = await new Visitor(shop).post('/account/sign-up', fields);
  expect(page).toMatchObject({ status: 400, text: expect.stringContaining(reason) });
});

describe('a reset', () => {
  test('gives the address to whoever reads the mail, and ends all other access', async () => {
    const email = 'owner@example.com';
    const squatter = await signUp(email);
    const { access_token } = await link(squatter, await newClient(shop));
    const owner = new Visitor(shop);
    const asked = await owner.post('/account/sign-up?return_to=/account/details', { email, password: 'mine for now' });
    expect([asked.text.includes('has an account already'), await isSignedIn(owner)]).toEqual([true, false]);

    const url = await mailedLink(email, 'reset');
    const outbox = await shop.database.read.selectFrom('outbox').selectAll().execute();
    expect(JSON.stringify(outbox)).not.toContain(url.split('/').at(-1));
    expect((await owner.post(url, { password: 'short' })).status).toBe(400);
    expect((await owner.post(url, { password: 'mine for good' })).path).toBe('/account/details');
    expect((await owner.post(url, { password: 'mine again' })).status).toBe(404);
    expect([await isSignedIn(squatter), await statusWith(shop, access_token)]).toEqual([false, 401]);
    expect((await squatter.post('/account/sign-in', { email, password })).status).toBe(400);
  });

  test.each([
    ['an unconfirmed account in another browser', false, false, []],
    ['an unconfirmed account in its own browser', false, true, ['Home']],
    ['a confirmed account in another browser', true, false, ['Home']],
  ])("of %s keeps only what is surely the same person's", async (_, isConfirmed, isOwnBrowser, kept) => {
    const email = `reset-${isConfirmed}-${isOwnBrowser}@example.com`;
    const first = await signUp(email);
    await first.post('/account/address', { name: 'Home', street_address: '1 W Main St', postal_code: '60614' });
    if (isConfirmed) await first.get(await mailedLink(email, 'verify'));
    await first.post('/account/sign-out');
    const reader = isOwnBrowser ? first : new Visitor(shop);
    await reader.post('/account/reset', { email });
    const url = await mailedLink(email, 'reset');
    expect((await reader.get(url)).text.includes('an empty one')).toBe(kept.length === 0);
    await reader.post(url, { password: 'the next one' });
    const { account } = JSON.parse((await reader.get('/account/export')).text);
    expect(account).toMatchObject({ email, email_verified: true, addresses: kept.map((name) => ({ name })) });
  });

  test('is answered alike for any address, three times at most, and its link lasts an hour', async () => {
    const visitor = await signUp('slow@example.com');
    for (const email of ['slow@example.com', 'unknown@example.com']) {
      const statuses = [];
      for (const _ of [1, 2, 3, 4]) statuses.push((await visitor.post('/account/reset', { email })).status);
      expect(statuses).toEqual([200, 200, 200, 429]);
    }
    const url = await mailedLink('slow@example.com', 'reset');
    expect((await visitor.get(url)).status).toBe(200);
    travelTo(Date.now() + 3_601_000);
    expect((await visitor.get(url)).status).toBe(404);
  });

  test('is unavailable in a real shop with no SMTP server', async () => {
    const visitor = new Visitor(await shopForTest({ empty: true, sandbox: false }));
    const pages = [
      await visitor.get('/account/reset'),
      await visitor.post('/account/reset', { email: 'a@example.com' }),
    ];
    for (const { text } of pages) expect(text).toContain('resets are unavailable');
  });
});

test('changing the password needs the old one, signs other browsers out and keeps agents', async () => {
  const email = 'change@example.com';
  const [visitor, other] = [await signUp(email), new Visitor(shop)];
  await other.post('/account/sign-in', { email, password });
  const { access_token } = await link(visitor, await newClient(shop));
  expect((await visitor.post('/account/password', { password: 'wrong', next: 'the next one' })).status).toBe(400);
  expect((await visitor.post('/account/password', { password, next: 'the next one' })).text).toContain('is changed');
  expect([await isSignedIn(other), await statusWith(shop, access_token)]).toEqual([false, 200]);
  expect((await other.post('/account/sign-in', { email, password: 'the next one' })).path).toBe('/account');
});

test('guesses are throttled, also when they come at once, and do not lock the shopper out', async () => {
  const email = 'guessed@example.com';
  await signUp(email);
  const guess = (visitor, given) => visitor.post('/account/sign-in', { email, password: given });
  const guesses = await Promise.all(Array.from({ length: 12 }, () => guess(from('203.0.113.9'), 'a guess')));
  expect(guesses.filter(({ status }) => status === 429)).toHaveLength(2);
  const { status, headers } = await guess(from('203.0.113.9'), password);
  expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await guess(from('203.0.113.10'), password)).path).toBe('/account');
  travelTo(Date.now() + 16 * 60_000);
  expect((await guess(from('203.0.113.9'), password)).path).toBe('/account');
});

test('a sandbox prints its mail, and its log holds no address, link or token', async () => {
  const storage = await storageForTest();
  await storage.cli(['init', '--sandbox']);
  const server = await storage.serve();
  const served = { url: server.url, server };
  const visitor = new Visitor(served);
  await visitor.post('/account/sign-up', { email: 'quiet@example.com', password });
  const url = await vi.waitUntil(() => /\S+\/account\/verify\/\w+/.exec(server.stdout())?.[0], 20_000);
  expect((await visitor.get(url)).text).toContain('is confirmed');
  const tokens = await link(visitor, await newClient(served));
  await server.stop();
  expect(server.log()).toContain('/oauth/token');
  for (const secret of ['quiet', url.split('/').at(-1), tokens.access_token, tokens.refresh_token]) {
    expect(server.log()).not.toContain(secret);
  }
});
