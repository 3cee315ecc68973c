import { expect, onTestFinished, test } from 'vitest';
import { Visitor } from '../accounts/visitor.ts';
import { BUYER, buy, CORNER_SHOP, card, deliveryTo, HOME } from '../checkout/buying.ts';
import { contentsOf } from '../operations/tables.ts';
import { Agent, TRANSPORTS } from '../support/agent.ts';
import { shopForTest } from '../support/shop.ts';
import { startPlatform } from './platform.ts';

test('no password, token or key is stored as it is, and none of them, nor an address, reaches the log', async () => {
  const [shop, platform] = await Promise.all([shopForTest(CORNER_SHOP), startPlatform()]);
  onTestFinished(() => platform.stop());
  const printed = async (...args) => (await shop.storage.cli(args)).stdout.trim();
  const [token, apiKey] = await Promise.all([
    printed('token', BUYER.email),
    printed('platform', 'create-key', platform.profile),
  ]);
  const server = await shop.storage.serve();

  const password = 'a long enough passphrase';
  const visitor = new Visitor({ url: server.url, server });
  expect((await visitor.post('/account/sign-up', { email: 'new@example.com', password })).path).toMatch(
    /^\/account(\?|$)/,
  );
  const session = visitor.cookies.get('shopper_session /').pair.split('=')[1];

  const [pay, cryptogram] = [card(), 'a-one-time-cryptogram'];
  Object.assign(pay.payment.instruments[0].credential, { cryptogram });
  const links = [];
  for (const transport of TRANSPORTS) {
    const agent = new Agent(server.url, { ...platform.signed, token, headers: { 'x-api-key': apiKey }, transport });
    links.push((await buy(agent, { milk: 1 }, { ...deliveryTo(), pay })).order.permalink_url);
    await fetch(links.at(-1));
    const refused = [
      await agent.send('search_locations', {}, { token: `${token}0` }),
      await agent.send('create_checkout', { line_items: HOME.street_address }),
    ];
    expect(refused.map(({ error }) => error.code)).toEqual(['identity_required', 'invalid_request']);
  }
  await server.stop();

  const secrets = [token, apiKey, password, session, cryptogram];
  const stored = JSON.stringify(await contentsOf(shop.storage));
  expect(stored).toContain(HOME.street_address);
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);

  const personal = [
    BUYER.email,
    'new@example.com',
    HOME.street_address,
    ...links.map((link) => link.split('/').at(-1)),
  ];
  expect(server.log()).toContain('complete_checkout');
  expect([...secrets, ...personal].filter((secret) => server.log().includes(secret))).toEqual([]);
});
