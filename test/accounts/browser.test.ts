import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as openid from 'openid-client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BINDINGS, lines, totalOf } from '../support/agent.ts';
import { launchBrowser, PHONE, scrollsSideways, seriousFindings } from '../support/browser.ts';
import { HOME, RECIPE, WORK } from '../support/demo.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { present } from '../support/presence.ts';
import { CLARK, HALSTED, shopForTest } from '../support/shop.ts';
import { beginLink, newClient } from './linking.ts';
import { shopWithOwnLogin } from './own-provider.ts';

const press = (page, name) => page.getByRole('button', { name }).click();
const follow = (page, name) => page.getByRole('link', { name }).click();

/** Each takes a function that shows the shopper a URL, and gives one that calls an operation. */
const AGENTS = {
  async 'openid-client'(shop, redirect_uri, askShopper) {
    const client = await newClient(shop, { redirect_uris: [redirect_uri] });
    const { url, checks } = await beginLink(client, { redirect_uri });
    const { access_token: token } = await openid.authorizationCodeGrant(client, await askShopper(url), checks);
    return (name, input) => shop.agent.call(name, input, { token, transport: 'rest' });
  },
  'the MCP client 1.x': mcpAgent({ Client, StreamableHTTPClientTransport }),
  'the MCP client 2.x': mcpAgent(v2),
};

/** It is told nothing but the endpoint's URL, and finds the rest from the shop's 401. */
function mcpAgent(sdk) {
  return async (shop, redirectUrl, askShopper) => {
    const authProvider = {
      redirectUrl,
      clientMetadata: { client_name: 'Pantry', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
      redirectToAuthorization: (url) => Object.assign(kept, { url }),
    };
    const kept = {};
    for (const name of ['ClientInformation', 'Tokens', 'CodeVerifier', 'DiscoveryState']) {
      authProvider[`save${name}`] = (value) => Object.assign(kept, { [name]: value });
      authProvider[name[0].toLowerCase() + name.slice(1)] = () => kept[name];
    }
    authProvider.invalidateCredentials = () => delete kept.Tokens;
    await shop.configure({ agents: { require_account: true } });
    const transport = new sdk.StreamableHTTPClientTransport(new URL('/mcp', shop.url), { authProvider });
    const client = new sdk.Client({ name: 'test', version: '1' });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const call = async (name, input) =>
      (await client.callTool({ name, arguments: { [BINDINGS[name][2]]: input } })).structuredContent;
    await expect(call('search_locations', {})).rejects.toThrow('Unauthorized');
    const { searchParams } = await askShopper(kept.url.href);
    await transport.finishAuth(searchParams.get('code'), searchParams.get('iss'));
    return call;
  };
}

const LOGINS = {
  async 'built-in accounts'() {
    return { shop: await shopForTest(), signIn: (page) => press(page, 'scenario-a@example.com') };
  },
  async "the grocer's own login"() {
    const { shop } = await shopWithOwnLogin({ 4711: { email: 'scenario-a@example.com', email_verified: true } });
    return {
      shop,
      signIn: (page) =>
        page
          .getByLabel('Card number')
          .fill('4711')
          .then(() => press(page, 'Enter')),
    };
  },
};

async function runScenarioA(call) {
  const saved = await call('search_locations', {});
  expect([...saved.locations, ...saved.buyer_address_locations].map(({ id }) => id)).toEqual([CLARK, HOME, WORK]);
  const [context, wanted] = [{ buyer_address_location: HOME }, {}];
  for (const query of Object.keys(RECIPE)) {
    wanted[(await call('search_catalog', { query, context })).products[0].variants[0].id] = 1;
  }
  const cart = await call('create_cart', { context, line_items: lines(wanted) });
  expect(totalOf(cart, 'subtotal')).toBe(1105);
  return cart;
}

describe.skipIf(!present.browser)('in a browser', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function newPage() {
    const context = await browser.newContext(PHONE);
    onTestFinished(() => context.close());
    return context.newPage();
  }

  async function check(page, heading) {
    await page.getByRole('heading', { name: heading, exact: true }).waitFor();
    await page.waitForLoadState();
    expect([await seriousFindings(page), await scrollsSideways(page)]).toEqual([[], false]);
  }

  const cases = Object.keys(LOGINS).flatMap((login) => Object.keys(AGENTS).map((agent) => [login, agent]));
  test.each(cases)('with %s, %s links, runs scenario A and is unlinked', async (login, agent) => {
    const { shop, signIn } = await LOGINS[login]();
    const platform = await startLoopbackServer({ '/back': { linked: true } });
    onTestFinished(() => platform.stop());
    const page = await newPage();
    const call = await AGENTS[agent](shop, `${platform.url}/back`, async (url) => {
      await page.goto(url);
      await signIn(page);
      await check(page, 'Link your account');
      expect(await page.textContent('main')).toMatch(/scenario-a@example.com.*Pantry Unverified.*place orders/);
      await press(page, 'Allow');
      await page.waitForURL(`${platform.url}/back?*`);
      return new URL(page.url());
    });
    await page.goto((await runScenarioA(call)).continue_url);
    expect(await page.textContent('main')).toContain('$11.05');

    await page.goto(`${shop.url}/account`);
    await press(page, 'Unlink Pantry');
    await page.getByText('No agent is linked').waitFor();
    await expect(call('search_locations', {})).rejects.toThrow(/identity_required|Unauthorized/);
  });

  test('a new shopper saves places that an agent then sees, takes their data and leaves', async () => {
    const [shop, page] = [await shopForTest(), await newPage()];
    await page.goto(`${shop.url}/account`);
    await check(page, 'Sign in');
    await follow(page, 'Create an account');
    await check(page, 'Create an account');
    await page.getByLabel('E-mail address').fill('New@Example.com');
    await page.getByLabel('Password').fill('long enough');
    await press(page, 'Create account');

    for (const label of ['Home', `<i>${'Studio'.repeat(12)}`]) {
      await follow(page, 'Add an address');
      await check(page, 'Delivery address');
      const typed = { Label: label, Street: '1 W Main St', City: 'Chicago', Postal: ' 60614-1234 ', Country: 'usa' };
      for (const [name, value] of Object.entries(typed)) await page.getByLabel(name).fill(value);
      await press(page, 'Save');
    }
    await press(page, 'Prefer Home');
    await follow(page, 'Edit Home');
    await page.getByLabel('Apartment').fill('4B');
    await press(page, 'Save');
    await page.getByLabel('Add a store').selectOption(HALSTED);
    await press(page, 'Save this store');
    await page.getByRole('button', { name: /Remove .*Lakeview/ }).waitFor();
    await check(page, 'Your account');

    const token = await shop.token('new@example.com');
    const address = { extended_address: '4B', postal_code: '60614', address_country: 'US' };
    const addresses = [{ name: 'Home', address }, { name: expect.stringContaining('<i>Studio') }];
    expect(await shop.agent.call('search_locations', {}, { token })).toMatchObject({
      locations: [{ id: HALSTED }],
      buyer_address_locations: addresses,
    });
    const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'Download your data')]);
    const exported = JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()));
    expect(exported.account).toMatchObject({ email: 'new@example.com', addresses });

    await follow(page, 'Delete your account');
    await check(page, 'Delete your account');
    await page.getByLabel('Password').fill('long enough');
    await press(page, 'Delete my account');
    await check(page, 'Your account is deleted');
    expect((await shop.agent.send('search_locations', {}, { token })).status).toBe(401);
  });
});
