import { subscribe } from 'node:diagnostics_channel';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { digest } from '../../src/secrets.ts';
import { beginLink, newClient, sessionOf } from '../accounts/linking.ts';
import { Visitor } from '../accounts/visitor.ts';
import { buy, readyCheckout } from '../checkout/buying.ts';
import { BINDINGS, lines } from '../support/agent.ts';
import { useShop } from '../support/shop.ts';
import { OWNER, ROOMY_SHOP, SAVED_ADDRESS, startCallers } from './callers.ts';

// The routes come from the router itself, so a new page is crossed with every caller without being listed here.
const routes: { method: string; url: string }[] = [];
subscribe('fastify.initialization', ({ fastify }: any) =>
  fastify.addHook('onRoute', ({ method, url }) => {
    routes.push(...[method].flat().map((one) => ({ method: one, url })));
  }),
);

const AGENT_ROUTES = new Set(Object.values(BINDINGS).map(([, path]) => path.replace('{id}', ':id')));
const isPage = ({ method, url }) =>
  !/HEAD|OPTIONS/.test(method) && !AGENT_ROUTES.has(url) && !/^\/(mcp|sse)\b/.test(url);

/** What a caller who is not the owner must get. Any other page may answer as it likes, so long as it shows nothing. */
const REFUSALS: { pages: RegExp; outcome: string; unless?: string }[] = [
  { pages: /^\/admin\/api\/(?!openapi)/, outcome: '401' },
  { pages: /^\/(cart|checkout|order)\/:id\/:key/, outcome: '404' },
  {
    pages: /^\/account(\/(export|address|details|password|delete|(agents|addresses|stores|verify)\b.*))?$/,
    outcome: '303 /account/sign-in',
    unless: 'otherShopper',
  },
];

const ACCOUNT_FORMS = [
  ...['address', 'addresses/prefer', 'addresses/remove', 'stores', 'stores/prefer', 'stores/remove'],
  ...['details', 'password', 'verify', 'agents/unlink', 'delete'],
].map((form) => `/account/${form}`);

const shop = useShop(ROOMY_SHOP);
const buyer = { email: OWNER, first_name: 'Ottoline', last_name: 'Owner' };
let callers, owner, things, otherKey, admin, account;

beforeAll(async () => {
  // A sandbox prints its mail.
  vi.spyOn(console, 'log').mockImplementation(() => {});
  callers = await startCallers(shop);
  owner = shop.agent.with(callers.as.owner);
  const request = { buyer, context: { buyer_address_location: SAVED_ADDRESS.id } };
  const cart = await owner.call('create_cart', { line_items: lines({ cake: 1 }), ...request });
  const checkout = await readyCheckout(owner, { cake: 1 }, request);
  const { order } = await buy(owner, { cake: 1 }, request);
  things = {
    cart: { id: cart.id, link: cart.continue_url },
    checkout: { id: checkout.id, link: checkout.continue_url },
    order: { id: order.id, link: order.permalink_url },
  };
  otherKey = keyOf((await shop.agent.call('create_cart', { line_items: lines({ milk: 1 }) })).continue_url);
  admin = await shop.admin();
  const [{ id }] = (await admin('GET', `/shoppers?email=${OWNER}`)).body.shoppers;
  account = (await admin('GET', `/shoppers/${id}`)).body;
});
afterAll(() => callers.stop());

const keyOf = (link) => link.split('/').at(-1);
const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const cookieOf = async (email) => ({ cookie: (await sessionOf(shop, email)).header });

async function expiredSession() {
  const { header, cookie } = await sessionOf(shop, OWNER);
  await shop.database.write((tx) =>
    tx
      .updateTable('shopper_sessions')
      .set({ expires_at: Date.now() })
      .where('hash', '=', digest(cookie.value))
      .execute(),
  );
  return { cookie: header };
}

async function ownersState() {
  const state = [(await admin('GET', `/shoppers/${account.id}`)).body, await owner.call('search_locations', {})];
  for (const [kind, { id }] of Object.entries<any>(things))
    state.push(await owner.call(`get_${kind}`, undefined, { id }));
  return state;
}

/** Asks for the route with the owner's ids wherever one may go, and with the key of another link. */
async function visit({ method, url }, headers) {
  const { id } = things[/cart|checkout|order/.exec(url)?.[0] ?? 'order'];
  const path = url.replace(':key', otherKey).replace(/:\w+|\*/g, id);
  const targets = { '/account/agents/unlink': account.agents[0].client_id, '/account/stores': 'north' };
  const changes = { line: 'li_1', quantity: '3', first_name: 'Other', street_address: '1 Other Road' };
  const fields = { id: targets[url] ?? SAVED_ADDRESS.id, ...SAVED_ADDRESS.address, ...changes };
  const body = method === 'GET' ? undefined : new URLSearchParams(fields);
  const response = await fetch(`${shop.url}${path}?id=${SAVED_ADDRESS.id}`, {
    method,
    headers,
    body,
    redirect: 'manual',
  });
  const location = response.headers.get('location') ?? '';
  return {
    outcome: `${response.status} ${location.split('?')[0]}`.trim(),
    shown: `${location} ${await response.text()}`,
  };
}

const CALLERS = {
  guest: () => ({}),
  // A new session each time, since one of the pages signs out and another deletes the account.
  otherShopper: () => cookieOf('passer-by@example.com'),
  expiredSession,
  platformByKey: () => callers.as.platformByKey.headers,
  otherPlatformByKey: () => callers.as.otherPlatformByKey.headers,
  "the owner's agent": () => bearer(callers.as.owner),
  expiredToken: () => bearer(callers.as.expiredToken),
  missingScope: async () => bearer(await callers.lacking(['dev.ucp.shopping.cart:manage'])),
};

test.each(Object.keys(CALLERS))("no page shows or changes anything of the owner's for %s", async (caller) => {
  const before = await ownersState();
  const links = Object.values<any>(things).map(({ link }) => keyOf(link));
  const secrets = [OWNER, buyer.first_name, SAVED_ADDRESS.address.street_address, ...links];
  const wrong = [];
  for (const route of routes.filter(isPage)) {
    const { outcome, shown } = await visit(route, await CALLERS[caller]());
    const expected = REFUSALS.find(({ pages, unless }) => pages.test(route.url) && unless !== caller)?.outcome;
    const leaked = secrets.filter((secret) => shown.includes(secret));
    if (leaked.length > 0 || outcome.startsWith('5') || outcome !== (expected ?? outcome)) {
      wrong.push({ ...route, outcome, leaked });
    }
  }
  expect(wrong).toEqual([]);
  expect(await ownersState()).toEqual(before);
});

test.each(Object.keys(CALLERS).filter((caller) => caller !== 'otherShopper'))(
  'the consent page asks %s to sign in',
  async (caller) => {
    const { cookie, ...headers } = await CALLERS[caller]();
    const visitor = new Visitor(shop, headers);
    if (cookie) visitor.cookies.set('shopper_session /', { pair: cookie, path: '/' });
    expect((await visitor.get((await beginLink(await newClient(shop))).url)).path).toContain('/sign-in');
  },
);

test.each([{ 'sec-fetch-site': 'same-site' }, { origin: 'https://other.example' }])(
  "the owner's own browser changes nothing with a form sent with %o",
  async (headers) => {
    const before = await ownersState();
    const forms = routes.filter(({ method, url }) => method === 'POST' && url.startsWith('/account/'));
    expect(forms.map(({ url }) => url)).toEqual(expect.arrayContaining(ACCOUNT_FORMS));
    for (const form of forms) {
      expect((await visit(form, { ...(await cookieOf(OWNER)), ...headers })).outcome, form.url).toBe('403');
    }
    expect(await ownersState()).toEqual(before);
  },
);

test('each kind of guarded page exists', () => {
  for (const { pages } of REFUSALS) expect(routes.some(({ url }) => pages.test(url))).toBe(true);
});

test.each([
  ['/account', SAVED_ADDRESS.address.street_address],
  ['/account/export', SAVED_ADDRESS.address.street_address],
  ['/account/address', SAVED_ADDRESS.address.street_address],
  ['/account/details', 'Phone'],
  ['/account/password', 'Current password'],
  ['/account/delete', 'cannot be undone'],
])('the owner gets in to %s', async (url, text) => {
  expect((await visit({ method: 'GET', url }, await cookieOf(OWNER))).shown).toContain(text);
});

test.each(['cart', 'checkout', 'order'])(
  "the %s's link opens for whoever has it, but shows them no saved address",
  async (kind) => {
    const response = await fetch(things[kind].link);
    const page = await response.text();
    expect([response.status, page.includes('Layer Cake')]).toEqual([200, true]);
    expect(page).not.toContain(SAVED_ADDRESS.address.street_address);
  },
);
