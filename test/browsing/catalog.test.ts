import { describe, expect, onTestFinished, test } from 'vitest';
import { codesOf } from '../support/agent.ts';
import { profileWith, startLoopbackServer } from '../support/loopback-server.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop({
  stores:
    'Store code,Business name,Postal code,Delivery postal codes\nA,Uptown,60640,60640\nB,Downtown,60603,\nC,Far,80202,80202',
  products: `id,item_group_id,title,brand,size,product_type,price,availability,minimum_age,consumer_notice,unit_pricing_measure,unit_pricing_base_measure
y1,yogurt,Plain Yogurt,Alder,6 oz,Dairy > Yogurt,1.00,out_of_stock,,,,
y2,yogurt,Plain Yogurt,Alder,32 oz,Dairy > Yogurt,4.00,,,,,
y3,yogurt,Vanilla Yogurt,Alder,6 oz,Dairy > Yogurt,1.20,,,,,
milk,,Whole Milk,Alder,1 gal,Dairy > Milk,3.50,,,,,
ice,,Frozen Yogurt,,,Frozen > Dairy,5.00,,,,,
wine,,Red Wine,,750 ml,Drinks,9.00,,21,prop_65:Drinking may increase cancer risk.,750 ml,1 l
${Array.from({ length: 25 }, (_, index) => `s${index},,Lentil Soup No. ${index},,,Pantry,2.00,,,,,`).join('\n')}`,
});
const idsOf = (list) => list.map(({ id }) => id);
const search = (input, options?) => shop.agent.call('search_catalog', input, options);
const variantsOf = ({ products }) => products.flatMap(({ variants }) => idsOf(variants)).sort();

describe('search_catalog', () => {
  test.each([
    [{ categories: ['dairy'] }, ['y1', 'y2', 'y3']],
    [{ categories: ['Dairy > Milk', 'Frozen'] }, ['ice']],
    [{ categories: ['Toys'] }, []],
    [{ price: { min: 120, max: 400 } }, ['y2', 'y3']],
    [{ price: { max: 100 }, categories: ['Yogurt'] }, ['y1']],
    [{ methods: ['curbside'] }, []],
    [{ methods: ['shipping'], fulfills_to: { location: 'B' } }, []],
    [{ methods: ['pickup'], fulfills_to: { location: 'B' }, price: { min: 500 } }, ['ice']],
    [{ fulfills_to: { postal_code: '80202' }, price: { min: 500 } }, ['ice']],
    [{ fulfills_to: { postal_code: '94103' } }, []],
    [{ fulfills_to: { address_country: 'FR' } }, []],
  ])('filters by %j', async (filters, expected) => {
    expect(variantsOf(await search({ query: 'yogurt', filters }))).toEqual(expected);
  });

  test('browses by filters alone, with what is sold out last, and refuses an empty request', async () => {
    const { products } = await search({ filters: { categories: ['Dairy'] } });
    expect(products.map(({ variants }) => idsOf(variants))).toEqual([['y2', 'y3', 'y1'], ['milk']]);
    expect(products[0].price_range).toMatchObject({ min: { amount: 100 }, max: { amount: 400 } });
    expect((await shop.agent.send('search_catalog', { query: ' ' })).error.path).toBe('$.catalog.query');
  });

  test('says so where it does not apply a filter, and says nothing where there is no match', async () => {
    const euros = await search({ query: 'milk', context: { currency: 'EUR' }, filters: { price: { max: 1 } } });
    expect([variantsOf(euros), codesOf(euros)]).toEqual([['milk'], ['default_location', 'filter_ignored']]);
    expect(codesOf(await search({ query: 'milk', filters: { color: 'red' } }))).toContain('filter_ignored');
    const { ucp, ...nothing } = await search({ query: 'carburettor' });
    expect(nothing).toEqual({ products: [], pagination: { has_next_page: false, total_count: 0 } });
  });

  test.each([{ query: 'lentil soup' }, { filters: { categories: ['Pantry'] } }])('pages through %j', async (input) => {
    const pages = [await search(input)];
    while (pages.at(-1).pagination.has_next_page) {
      pages.push(await search({ ...input, pagination: { cursor: pages.at(-1).pagination.cursor } }));
    }
    expect(pages.map(({ products }) => products.length)).toEqual([10, 10, 5]);
    const whole = await search({ ...input, pagination: { limit: 1000 } });
    expect(pages.flatMap(({ products }) => idsOf(products))).toEqual(idsOf(whole.products));
  });

  test('gives the same whatever the attribution', async () => {
    expect(await search({ query: 'milk', attribution: { campaign: 'x' } })).toEqual(await search({ query: 'milk' }));
  });

  test('gives unit prices and the notices that must be shown', async () => {
    const found = await search({ query: 'red wine' });
    expect(found.products[0].variants[0].unit_price).toMatchObject({
      amount: 1200,
      measure: { value: 75, scale: 2, unit: 'LTR' },
      reference: { value: 1, unit: 'LTR' },
    });
    const looked = await shop.agent.call('lookup_catalog', { ids: ['milk', 'wine'] });
    const got = await shop.agent.call('get_product', { id: 'wine' });
    const notices = ({ messages }) =>
      messages.filter(({ presentation }) => presentation === 'disclosure').map(({ code, path }) => `${code} ${path}`);
    expect([found, looked, got].map(notices)).toEqual(
      ['$.products[0]', '$.products[1]', '$.product'].map((path) => [
        `prop_65 ${path}.variants[0]`,
        `age_restricted ${path}.variants[0]`,
      ]),
    );
  });

  test('shows ways of fulfillment only to an agent that knows the extension', async () => {
    const input = { query: 'milk', context: { postal_code: '60640' } };
    expect((await search(input)).products[0].variants[0].fulfillment.methods).toMatchObject([
      { type: 'shipping' },
      { type: 'pickup', location: 'A' },
    ]);
    const platform = await startLoopbackServer({ '/plain': profileWith(['shopping.catalog.search']) });
    onTestFinished(() => platform.stop());
    const plain = await search(input, { profile: `${platform.url}/plain` });
    expect(plain.products[0].variants[0]).not.toHaveProperty('fulfillment');
    expect(Object.keys(plain.ucp.capabilities)).toEqual(['dev.ucp.shopping.catalog.search']);
  });
});

describe('lookup_catalog', () => {
  test('lists each product once, and says which id led to each variant', async () => {
    const found = await shop.agent.call('lookup_catalog', { ids: ['y3', 'yogurt', 'y2', 'y3', 'none', 'milk'] });
    expect(found.products.map(({ variants }) => variants.map(({ id, inputs }) => [id, ...inputs]))).toEqual([
      [
        ['y3', { id: 'y3', match: 'exact' }],
        ['y2', { id: 'yogurt', match: 'featured' }, { id: 'y2', match: 'exact' }],
      ],
      [['milk', { id: 'milk', match: 'exact' }]],
    ]);
    expect(codesOf(found)).toEqual(['default_location', 'not_found']);
  });

  test('applies filters, and refuses a batch that is too large', async () => {
    const filters = { price: { max: 200 } };
    expect(variantsOf(await shop.agent.call('lookup_catalog', { ids: ['yogurt', 'milk'], filters }))).toEqual(['y3']);
    const ids = Array.from({ length: 101 }, (_, index) => `s${index}`);
    const { status, rpcCode, error } = await shop.agent.send('lookup_catalog', { ids });
    expect([status, rpcCode, error.code]).toEqual([400, -32602, 'request_too_large']);
  });
});

describe('get_product', () => {
  const chosen = (options) => Object.entries(options).map(([name, label]) => ({ name, label }));
  const get = async (input) => (await shop.agent.call('get_product', { id: 'yogurt', ...input })).product;
  const IMPOSSIBLE = chosen({ Variety: 'Vanilla', Size: '32 oz' });

  test.each([
    ['nothing', {}, ['y2', 'y3', 'y1'], { Variety: 'Plain', Size: '32 oz' }],
    ['one option', { selected: chosen({ size: '6 OZ' }) }, ['y3', 'y1'], { Size: '6 oz' }],
    ['a variant id', { id: 'y1', selected: IMPOSSIBLE }, ['y1'], { Variety: 'Plain', Size: '6 oz' }],
    ['size first', { selected: IMPOSSIBLE, preferences: ['Size', 'Variety'] }, ['y2'], { Size: '32 oz' }],
    ['variety first', { selected: IMPOSSIBLE, preferences: ['Variety', 'Size'] }, ['y3'], { Variety: 'Vanilla' }],
  ])('given %s', async (_, input, variants, selected) => {
    const product = await get(input);
    expect([idsOf(product.variants), product.selected]).toEqual([variants, chosen(selected)]);
  });

  test('says which other choices exist and are in stock', async () => {
    const { options } = await get({ id: 'y3' });
    expect(options.flatMap(({ values }) => values)).toEqual([
      { label: 'Plain', exists: true, available: false },
      { label: 'Vanilla', exists: true, available: true },
      { label: '6 oz', exists: true, available: true },
      { label: '32 oz', exists: false, available: false },
    ]);
  });

  test('answers an unknown id with an outcome, not with 404', async () => {
    const { status, payload } = await shop.agent.send('get_product', { id: 'none' }, { transport: 'rest' });
    expect([status, payload.ucp.status, codesOf(payload)]).toEqual([200, 'error', ['not_found']]);
  });
});
