import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { OPERATIONS } from '../../src/protocol/operations/index.ts';
import { buy, card, readyCheckout } from '../checkout/buying.ts';
import { codesOf, lines, TRANSPORTS } from '../support/agent.ts';
import { useShop } from '../support/shop.ts';
import { OWNER, ROOMY_SHOP, SAVED_ADDRESS, startCallers } from './callers.ts';
import { expectSignedBy, outcomeOf } from './platform.ts';

const shop = useShop(ROOMY_SHOP);
let callers;
beforeAll(async () => {
  // A sandbox prints its mail.
  vi.spyOn(console, 'log').mockImplementation(() => {});
  callers = await startCallers(shop);
});
afterAll(() => callers.stop());

const [OK, HIDDEN, SIGN_IN] = ['ok', 'not_found', '401 identity_required'];
const everywhere = (outcome) => Array(7).fill(outcome);

// Who made the thing that a call names. Carts stand for checkouts too.
const COLUMNS = [
  'nothing',
  'cart owner',
  'cart platform',
  'cart guest',
  'order owner',
  'order platform',
  'order guest',
];

// biome-ignore format: a table
const EXPECTED = {
  //                   nothing  a cart made by               an order placed by
  //                            owner    platform  guest     owner    platform  guest
  guest:              [OK,      HIDDEN,  HIDDEN,   OK,       SIGN_IN, SIGN_IN,  SIGN_IN],
  impostor:           [OK,      HIDDEN,  HIDDEN,   OK,       SIGN_IN, SIGN_IN,  SIGN_IN],
  platform:           [OK,      HIDDEN,  OK,       OK,       OK,      OK,       HIDDEN],
  platformByKey:      [OK,      HIDDEN,  OK,       OK,       OK,      OK,       HIDDEN],
  platformByToken:    [OK,      HIDDEN,  OK,       OK,       OK,      OK,       HIDDEN],
  otherPlatform:      [OK,      HIDDEN,  HIDDEN,   OK,       HIDDEN,  HIDDEN,   HIDDEN],
  otherPlatformByKey: [OK,      HIDDEN,  HIDDEN,   OK,       HIDDEN,  HIDDEN,   HIDDEN],
  owner:              [OK,      OK,      OK,       OK,       OK,      HIDDEN,   HIDDEN],
  ownerWithOneScope:  [OK,      OK,      OK,       OK,       OK,      HIDDEN,   HIDDEN],
  ownerElsewhere:     [OK,      OK,      HIDDEN,   OK,       OK,      HIDDEN,   HIDDEN],
  otherShopper:       [OK,      HIDDEN,  OK,       OK,       HIDDEN,  HIDDEN,   HIDDEN],
  stolenToken:        everywhere('403 profile_not_trusted'),
  expiredToken:       everywhere(SIGN_IN),
  missingScope:       everywhere('403 insufficient_scope'),
};

const MILK = { line_items: lines({ milk: 1 }) };
const PASTA = { line_items: lines({ pasta: 2 }) };
const AT_HOME = { context: { buyer_address_location: SAVED_ADDRESS.id } };
const TO_HOME = { fulfillment: { methods: [{ type: 'shipping', selected_destination_id: SAVED_ADDRESS.id }] } };

const MAKE = {
  cart: async (agent) => (await agent.call('create_cart', MILK)).id,
  checkout: async (agent) => (await readyCheckout(agent, { milk: 1 }, { context: { location: 'north' } })).id,
  order: async (agent) => (await buy(agent, { milk: 1 }, { context: { location: 'north' } })).order.id,
};

const CART = ['shopping.cart:manage'];
const CHECKOUT = ['shopping.checkout:manage'];

/** Each call that names nothing asks for the owner's saved address, which `showsAddress` to the owner alone. */
const CALLS: { name: string; scopes: string[]; input?: any; names?: keyof typeof MAKE; showsAddress?: true }[] = [
  { name: 'search_locations', scopes: ['common.location.search:read'], showsAddress: true },
  {
    name: 'lookup_locations',
    scopes: ['common.location.lookup:read'],
    input: { ids: [SAVED_ADDRESS.id] },
    showsAddress: true,
  },
  { name: 'search_catalog', scopes: ['shopping.catalog.search:read'], input: { query: 'milk', ...AT_HOME } },
  { name: 'lookup_catalog', scopes: ['shopping.catalog.lookup:read'], input: { ids: ['milk'], ...AT_HOME } },
  { name: 'get_product', scopes: ['shopping.catalog.lookup:read'], input: { id: 'milk', ...AT_HOME } },
  { name: 'create_cart', scopes: CART, input: { ...MILK, ...AT_HOME } },
  { name: 'get_cart', scopes: CART, names: 'cart' },
  { name: 'update_cart', scopes: CART, names: 'cart', input: PASTA },
  { name: 'cancel_cart', scopes: CART, names: 'cart' },
  { name: 'create_checkout', scopes: CHECKOUT, input: { ...MILK, ...TO_HOME }, showsAddress: true },
  { name: 'create_checkout', scopes: CHECKOUT, names: 'cart', input: (id) => ({ cart_id: id, line_items: [] }) },
  { name: 'get_checkout', scopes: CHECKOUT, names: 'checkout' },
  { name: 'update_checkout', scopes: CHECKOUT, names: 'checkout', input: PASTA },
  { name: 'complete_checkout', scopes: CHECKOUT, names: 'checkout', input: card() },
  { name: 'cancel_checkout', scopes: CHECKOUT, names: 'checkout' },
  { name: 'get_order', scopes: ['shopping.order:read', 'shopping.order:manage'], names: 'order' },
];

const CROSSED = CALLS.flatMap((call) => {
  const kind = call.names === 'checkout' ? 'cart' : (call.names ?? 'nothing');
  return COLUMNS.filter((column) => column.startsWith(kind)).map((column) => ({
    ...call,
    column: COLUMNS.indexOf(column),
    maker: column.split(' ')[1],
    on: call.names ? `the ${column.split(' ')[1]}'s ${call.names}` : 'nothing',
  }));
});

test('the table has every operation', () => {
  expect(new Set(CALLS.map(({ name }) => name))).toEqual(new Set(OPERATIONS.map(({ name }) => name)));
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  test.each(CROSSED)('$name naming $on', async ({ name, input, names, maker, column, showsAddress, ...call }) => {
    const scopes = call.scopes.map((scope) => `dev.ucp.${scope}`);
    const missingScope = await callers.lacking(scopes);
    const ownerWithOneScope = { ...missingScope, token: await shop.token(OWNER, { scopes: scopes.slice(-1) }) };
    const options = { ...callers.as, missingScope, ownerWithOneScope };
    const making = shop.agent.with(options[maker]);
    const stateOf = (id) => names && names !== 'order' && making.call(`get_${names}`, undefined, { id });

    const outcomes = {};
    let id, state;
    for (const [caller, expected] of Object.entries(EXPECTED)) {
      if (names && !id) {
        id = await MAKE[names](making);
        state = await stateOf(id);
      }
      const given = typeof input === 'function' ? input(id) : input;
      const target = typeof input === 'function' ? undefined : id;
      const answer = await shop.agent.send(name, given, { ...options[caller], transport, id: target });
      const { payload, headers } = answer;
      outcomes[caller] = !payload ? outcomeOf(answer) : payload.ucp.status === 'error' ? codesOf(payload).join() : OK;

      const isOwner = caller.startsWith('owner');
      const showed = JSON.stringify(payload ?? answer.error).includes(SAVED_ADDRESS.address.street_address);
      if (!isOwner || showsAddress) expect(showed, `whether ${caller} is shown the address`).toBe(isOwner);
      if (caller === 'missingScope') expect(headers.get('www-authenticate')).toContain(`scope="${scopes[0]}"`);
      if (caller === 'expiredToken') expect(headers.get('www-authenticate')).toContain('error="invalid_token"');
      if (expected[column] !== OK) expect(await stateOf(id), `the ${names} after ${caller}`).toEqual(state);
      else if (!name.startsWith('get_')) id = undefined;
    }
    expect(outcomes).toEqual(
      Object.fromEntries(Object.entries(EXPECTED).map(([caller, row]) => [caller, row[column]])),
    );
  });

  test('the replies that prove a purchase are signed by the shop', async () => {
    const agent = shop.agent.with({ ...callers.as.platform, transport });
    async function signedReply(name, input, id) {
      let sent;
      const prepare = async (request) => {
        await callers.platform.prepare(request);
        sent = request;
      };
      const payload = await agent.call(name, input, { id, prepare });
      // Sent again, for the reply's own bytes.
      const response = await fetch(sent.url, sent);
      const message = { status: response.status, headers: Object.fromEntries(response.headers) };
      await expectSignedBy(shop.url, message, await response.text(), ['@status']);
      return payload;
    }
    const { order } = await signedReply('complete_checkout', card(), await MAKE.checkout(agent));
    await signedReply('get_order', undefined, order.id);
  });
});
