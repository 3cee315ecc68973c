import { describe, expect, test } from 'vitest';
import { BUYER, card, readyCheckout } from '../checkout/buying.ts';
import { BINDINGS } from '../support/agent.ts';
import { GARLIC, GARLIC_CART } from '../support/demo.ts';
import { officialFields } from '../support/official-fields.ts';
import { present } from '../support/presence.ts';
import { rpc } from '../support/raw-http.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const extended = (file, root, inner = '') => `shopping/${file}.json#/$defs/dev.ucp.shopping.${root}${inner}`;
const CHECKOUT = ['discount', 'buyer_consent', 'fulfillment'].map((file) => extended(file, 'checkout'));

const REQUESTS = {
  search_locations: ['common/location_search.json#/$defs/search_request'],
  lookup_locations: ['common/location_lookup.json#/$defs/lookup_request'],
  search_catalog: [extended('fulfillment', 'catalog.search', '/$defs/search_request')],
  lookup_catalog: [extended('fulfillment', 'catalog.lookup', '/$defs/lookup_request')],
  get_product: [extended('fulfillment', 'catalog.lookup', '/$defs/get_product_request')],
  create_cart: [extended('discount', 'cart')],
  update_cart: [extended('discount', 'cart')],
  create_checkout: [...CHECKOUT, 'shopping/cart.json#/$defs/checkout'],
  update_checkout: CHECKOUT,
  complete_checkout: CHECKOUT,
};

/** By the rule of Shopify's client: an object that has `properties` admits no others. */
function admits(schema, [name, ...rest]) {
  if (name === undefined || !schema.properties) return true;
  const field = schema.properties[name.replace('[]', '')];
  return field !== undefined && admits(name.endsWith('[]') ? field.items : field, rest);
}

describe.skipIf(!present.schemas)('every field that UCP allows in a request is declared', () => {
  test.each(Object.entries(REQUESTS))('by %s', async (name, references) => {
    const { tools } = (await rpc(shop.url, 'tools/list')).json.result;
    const schema = tools.find((tool) => tool.name === name).inputSchema.properties[BINDINGS[name][2]];
    const fields = references.flatMap((reference) => officialFields(reference, name.split('_')[0]));
    expect(fields.length).toBeGreaterThan(10);
    expect(fields.filter((path) => !admits(schema, path.split('.')))).toEqual([]);
  });
});

test('a declared field that the shop does not use is not kept', async () => {
  const context = { language: 'en', payment: [{ handler: 'not a name' }], mood: 'hungry' };
  expect((await shop.agent.call('create_cart', { ...GARLIC_CART, context })).context).toEqual({ language: 'en' });
});

test('consent that is withdrawn on completing is withdrawn', async () => {
  const MARKETING = 'dev.ucp.consent.marketing';
  const buyer = (granted) => ({ ...BUYER, consent: { [MARKETING]: { granted, source: 'platform' } } });
  const ready = await readyCheckout(shop.agent, { [GARLIC]: 1 }, { buyer: buyer(true) });
  const done = await shop.agent.call('complete_checkout', { ...card(), buyer: buyer(false) }, { id: ready.id });
  expect([ready, done].map(({ status, buyer }) => [status, buyer.consent[MARKETING].granted])).toEqual([
    ['ready_for_complete', true],
    ['completed', false],
  ]);
});
