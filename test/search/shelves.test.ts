import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lines } from '../support/agent.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { idOf, idsFound, productFile, STORES } from './catalog.ts';

const TEAS = Array.from({ length: 130 }, (_, at) => ({
  title: `${at % 10 === 9 ? 'Strong ' : ''}Black Tea No ${at}`,
  price: `${1 + (at % 5)}.00 USD`,
  availability: at % 4 === 0 ? 'out_of_stock' : 'in_stock',
}));
const flour = (size) => ({ id: `flour_${idOf(size)}`, item_group_id: 'flour', title: 'Bread Flour', size });

const products = productFile({
  'Pantry > Baking': [flour('5 lb'), flour('1 lb'), flour('2 lb')],
  'Pantry > Pasta': [
    { title: 'Gluten Free Spaghetti', availability: 'out_of_stock' },
    ...['Spaghetti', 'Gluten Free Penne', 'Gluten Free Fusilli', 'Gluten Free Orzo', 'Gluten Free Rigatoni'],
    { title: 'Gluten Free Linguine', availability: 'out_of_stock' },
  ],
  Dairy: [
    { title: 'Chocolate Milk', popularity: 100 },
    { title: 'Whole Milk', popularity: 10 },
    { title: 'Organic Whole Milk', popularity: 60 },
    { title: 'Butter', gtin: '036000291452' },
    'Irish Butter',
  ],
  Produce: [{ title: 'Bananas', gtin: '4011' }, 'Green Onions'],
  Tea: TEAS,
});

describe("a store's shelves", () => {
  const shop = useShop({ stores: STORES, products });

  test.each([
    ['200 g bread flour', 'flour_1_lb'],
    ['1 lb bread flour', 'flour_1_lb'],
    ['1½ pounds bread flour', 'flour_2_lb'],
    ['1kg/2lb 4oz strong flour', 'flour_5_lb'],
    ['20 lb bread flour', 'flour_5_lb'],
  ])('the first variant is the smallest pack that covers %s', async (line, id) => {
    expect(await idsFound(shop, line)).toEqual([id]);
  });

  test.each([
    ['036000291452', ['Butter']],
    ['0036000291452', ['Butter']],
    ['0 36000 29145 2', ['Butter']],
    ['PLU 4011', ['Bananas']],
    ['036000291469', []],
  ])('the code %s finds %j', async (code, ids) => {
    expect(await idsFound(shop, code)).toEqual(ids);
  });

  test('popularity decides between right answers only', async () => {
    expect(await idsFound(shop, 'milk')).toEqual(['Organic_Whole_Milk', 'Whole_Milk', 'Chocolate_Milk']);
  });

  test("a sold-out line names three in-stock alternatives that keep the product's diet", async () => {
    const cart = await shop.agent.call('create_cart', { line_items: lines({ Gluten_Free_Spaghetti: 1, Butter: 1 }) });
    const { content } = cart.messages.find(({ code }) => code === 'out_of_stock');
    const named = [...content.matchAll(/\[(\w+)]/g)].map(([, id]) => id);
    expect(named).toHaveLength(3);
    for (const id of named) expect(id).toMatch(/^Gluten_Free_(Penne|Fusilli|Orzo|Rigatoni)$/);
  });

  test.each([
    ['tea', undefined, () => true],
    ['strong tea', undefined, () => true],
    ['tea', { price: { max: 200 } }, ({ price }) => Number.parseFloat(price) <= 2],
  ])('pages of %s with filters %j hold each match once, in stock first', async (query, filters, passes) => {
    const paged = [];
    for (let cursor, isFirst = true; cursor || isFirst; isFirst = false) {
      const page = await shop.agent.call('search_catalog', { query, filters, pagination: { limit: 17, cursor } });
      paged.push(...page.products.map(({ id }) => id));
      cursor = page.pagination.cursor;
    }
    const idsOf = (availability) =>
      TEAS.filter((tea) => passes(tea) && tea.availability === availability).map(({ title }) => idOf(title));
    const inStock = idsOf('in_stock');
    expect(paged.slice(0, inStock.length).sort()).toEqual(inStock.sort());
    expect(paged.slice(inStock.length).sort()).toEqual(idsOf('out_of_stock').sort());
    expect(paged.slice(0, 100)).toEqual(await idsFound(shop, query, { filters, pagination: { limit: 100 } }));
    if (query === 'strong tea') for (const id of paged.slice(0, 13)) expect(id).toMatch(/^Strong/);
  });

  test('a filter that leaves nothing does not loosen the query', async () => {
    expect(await idsFound(shop, 'butter', { filters: { categories: ['Produce'] } })).toEqual([]);
  });

  test('any text is answered, and a diet is never loosened', async () => {
    const word = fc.constantFrom(
      ...'or and of with no not free , ( ) / ½ 2 1/0 x cup oz plus such as pasta spaghetti fresh tea'.split(' '),
    );
    const text = fc.oneof(
      fc.array(word, { maxLength: 12 }).map((words) => words.join(' ')),
      fc.string({ unit: 'grapheme', maxLength: 40 }),
    );
    await fc.assert(
      fc.asyncProperty(text, async (noise) => {
        await idsFound(shop, `${noise}.`);
        expect(await idsFound(shop, `gluten-free spaghetti, ${noise}`)).not.toContain('Spaghetti');
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

test('what is in stock at that store comes first', async () => {
  const shop = await shopForTest({
    stores: STORES,
    products,
    inventory:
      'store_code,id,availability\nnorth,Butter,in_stock\nnorth,Irish_Butter,in_stock\n' +
      'south,Butter,out_of_stock\nsouth,Irish_Butter,in_stock\nsouth,Bananas,in_stock\n',
  });
  const at = (location, query) => idsFound(shop, query, { context: { location } });
  expect(await at('north', 'butter')).toEqual(['Butter', 'Irish_Butter']);
  expect(await at('south', 'butter')).toEqual(['Irish_Butter', 'Butter']);
  expect(await at('north', 'bananas')).toEqual([]);
  expect(await at('south', 'bananas')).toEqual(['Bananas']);
});

test("the grocer's synonyms and a new import are searched without a restart", async () => {
  const shop = await shopForTest({ stores: STORES, products });
  expect(await idsFound(shop, '2 syboes, sliced')).toEqual([]);
  await shop.configure({ synonyms: [['syboes', 'scallions']] });
  expect(await idsFound(shop, '2 syboes, sliced')).toEqual(['Green_Onions']);
  await shop.load('products', productFile({ Produce: ['Salad Onions'] }), { delta: true });
  expect((await idsFound(shop, 'syboes')).sort()).toEqual(['Green_Onions', 'Salad_Onions']);
});

test('a jug, cup or bucket after a food is its packing, also in a small shop', async () => {
  const shop = await shopForTest({
    stores: STORES,
    products: productFile({
      Dairy: ['Whole Milk Jug', 'Greek Yogurt Cup', 'Vanilla Ice Cream Bucket'],
      Drinks: ['Orange Juice, Gallon Jug'],
      Other: ['Measuring Jug', 'Egg Cups', 'Paper Cups', 'Ice Bucket'],
    }),
  });
  for (const [query, first] of [
    ['whole milk', 'Whole Milk Jug'],
    ['a jug of milk', 'Whole Milk Jug'],
    ['yogurt cups', 'Greek Yogurt Cup'],
    ['ice cream', 'Vanilla Ice Cream Bucket'],
    ['1 cup orange juice', 'Orange Juice, Gallon Jug'],
    ['jug', 'Measuring Jug'],
    ['paper cups', 'Paper Cups'],
    ['2 eggs', undefined],
    ['ice', undefined],
  ]) {
    expect((await idsFound(shop, query))[0], query).toBe(first && idOf(first));
  }
});
