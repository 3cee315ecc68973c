import { describe, expect, test } from 'vitest';
import { codesOf, lines, TRANSPORTS, totalOf } from '../support/agent.ts';
import { BUTTER, GARLIC_CART, HOME, RECIPE, WORK } from '../support/demo.ts';
import { CLARK, HALSTED, shopForTest, useShop } from '../support/shop.ts';

const shop = useShop();
const idsOf = (list) => list.map(({ id }) => id);
const info = (code, content) => ({ type: 'info', code, content });
const NO_ADDRESSES = info('no_delivery_addresses_stored', 'No delivery addresses stored on the linked account.');

describe.each(TRANSPORTS)('over %s', (transport) => {
  const as = async (scenario, at = shop) =>
    at.agent.with({ transport, token: await at.token(`scenario-${scenario}@example.com`) });

  async function buyRecipe(agent, context) {
    const wanted = {};
    for (const query of Object.keys(RECIPE)) {
      wanted[(await agent.call('search_catalog', { query, context })).products[0].variants[0].id] = 1;
    }
    expect(Object.keys(wanted)).toEqual(Object.values(RECIPE));
    const cart = await agent.call('create_cart', { context, line_items: lines(wanted) });
    expect(totalOf(cart, 'subtotal')).toBe(1105);
    return cart;
  }

  test('scenario A: delivery to a saved address, from the first search to canceling', async () => {
    const agent = await as('a');
    const saved = await agent.call('search_locations', {});
    expect([idsOf(saved.locations), idsOf(saved.buyer_address_locations)]).toEqual([[CLARK], [HOME, WORK]]);
    expect(saved.messages).toBeUndefined();

    const { id, line_items } = await buyRecipe(agent, { buyer_address_location: HOME });
    const kept = line_items.slice(1);
    const wanted = { var_butter_valley_dairy_16oz: 1, ...Object.fromEntries(kept.map(({ item }) => [item.id, 1])) };
    const updated = await agent.call(
      'update_cart',
      { context: { location: CLARK }, line_items: lines(wanted) },
      { id },
    );
    expect(totalOf(updated)).toBe(1305);
    expect(updated.line_items.slice(1)).toEqual(kept);
    expect(idsOf(line_items)).not.toContain(updated.line_items[0].id);

    const found = await agent.call('lookup_locations', { ids: [HOME, CLARK] });
    expect(found).toMatchObject({
      locations: [{ id: CLARK, inputs: [{ id: CLARK }] }],
      buyer_address_locations: [{ id: HOME, name: 'Home', inputs: [{ id: HOME }] }],
    });
    for (const name of ['get_cart', 'cancel_cart']) {
      expect((await agent.call(name, undefined, { id })).line_items).toEqual(updated.line_items);
    }
    for (const name of ['get_cart', 'update_cart', 'cancel_cart']) {
      const { status, payload } = await agent.send(name, GARLIC_CART, { id });
      expect([status, payload.ucp.status, codesOf(payload)]).toEqual([200, 'error', ['not_found']]);
    }
  });

  test('scenario B: delivery to a postal code', async () => {
    const agent = await as('b');
    const saved = await agent.call('search_locations', {});
    expect(saved).toMatchObject({ locations: [{ id: CLARK }], buyer_address_locations: [], messages: [NO_ADDRESSES] });
    expect(totalOf(await buyRecipe(agent, { postal_code: '60614' }))).toBe(1105);
  });

  test('scenario C: pickup at a store near a postal code', async () => {
    const agent = await as('c');
    expect(await agent.call('search_locations', {})).toMatchObject({
      locations: [],
      buyer_address_locations: [],
      messages: [
        info('no_pickup_locations_stored', 'No stored pickup store locations found for the linked account.'),
        NO_ADDRESSES,
      ],
    });
    const near = await agent.call('search_locations', { serves: { address: { postal_code: '60614' } } });
    expect([idsOf(near.locations), near.messages]).toEqual([[CLARK, HALSTED], [NO_ADDRESSES]]);
    await buyRecipe(agent, { location: CLARK });
  });

  test('a shop that requires a saved address, and one that only delivers', async () => {
    const other = await shopForTest({ settings: { locations: { require_saved_address: true } } });
    const refused = await (await as('b', other)).call('search_locations', {});
    expect(refused).toMatchObject({ ucp: { status: 'error' }, locations: [] });
    expect(refused.messages).toEqual([
      {
        type: 'error',
        code: 'buyer_address_locations_required',
        content:
          "The partner you are trying to connect with this tool doesn't have any saved delivery address for the linked account. Inform the user they must first add a delivery address for their linked account on partner's app/website, then continue the journey here.",
        severity: 'recoverable',
      },
    ]);

    await other.load('stores', 'Store code,Business name,Pickup,Delivery postal codes\nD1,Depot,no,606*', {
      confirm: true,
    });
    const agent = await as('a', other);
    expect(await agent.call('search_locations', {})).toMatchObject({
      locations: [],
      buyer_address_locations: [{ id: HOME }, { id: WORK }],
      messages: [info('pickup_not_supported', 'In store pickup is not supported. Only delivery is available.')],
    });
    expect(JSON.stringify(await buyRecipe(agent, { buyer_address_location: WORK }))).not.toContain('Depot');
  });
});

test('MCP and REST give equal payloads', async () => {
  const agent = shop.agent.with({ token: await shop.token('scenario-a@example.com') });
  const { id } = await agent.call('create_cart', GARLIC_CART);
  const reads = [
    ['search_locations', {}],
    ['search_locations', { serves: { address: { postal_code: '60657' } } }],
    ['lookup_locations', { ids: [CLARK, HOME, 'none'] }],
    ['search_catalog', { query: 'milk', pagination: { limit: 3 } }],
    ['lookup_catalog', { ids: [BUTTER, 'var_bananas', 'none'] }],
    ['get_product', { id: 'prod_butter_valley_dairy' }],
    ['get_product', { id: 'none' }],
    ['get_cart'],
  ];
  for (const [name, input] of reads) {
    const [mcp, rest] = await Promise.all(TRANSPORTS.map((transport) => agent.call(name, input, { transport, id })));
    expect(mcp).toEqual(rest);
  }

  const [mcp, rest] = await Promise.all(
    TRANSPORTS.map(async (transport) => {
      const made = await agent.call('create_cart', GARLIC_CART, { transport });
      const options = { transport, id: made.id };
      const updated = await agent.call('update_cart', { line_items: lines({ [BUTTER]: 2, none: 1 }) }, options);
      const canceled = await agent.call('cancel_cart', undefined, options);
      return [made, updated, canceled].map(({ id, continue_url, expires_at, ...same }) => same);
    }),
  );
  expect(mcp).toEqual(rest);
});
