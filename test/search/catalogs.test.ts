import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readLabelledIds } from '../../bench/search/labels.ts';
import { sourceProducts } from '../../bench/support/shop-files.ts';
import { RECIPE } from '../support/demo.ts';
import { present } from '../support/presence.ts';
import { onPostgres, shopForTest, useShop } from '../support/shop.ts';
import { idOf, idsFound, productFile, STORES } from './catalog.ts';

describe('the demo', () => {
  const shop = useShop();

  test.each(Object.entries(RECIPE))("gives the grocery guide's variant for %s", async (line, id) => {
    expect((await idsFound(shop, line))[0]).toBe(id);
  });
});

describe('a catalog with brands in its titles and no categories', () => {
  const crisps = ['Sea Salt', 'Paprika Crisps', 'Salted Crisps', 'Vegetable Crisps', 'Sweet Popcorn'];
  const meatless = ['Chicken Pieces', 'Vegan Nuggets', 'Vegetarian Sausages', 'Vegan Burgers'];
  const others = [
    ...['Cornish Sea Salt Flakes 250g', 'British Diced Chicken Breast 400g', 'Lemon Fool 120g', 'Unwaxed Lemons x4'],
    ...['Green Tea Bags x40', 'Jelly Babies', 'Apricot Jam 340g', 'Tinned Tomatoes', 'Vine Tomatoes'],
    ...['Smooth Milk 110g', 'Fresh British Semi Skimmed Milk 1L', 'Egg Pot', 'Large Free Range Eggs x12'],
  ];
  const titles = [
    ...crisps.map((title) => `Krunchos ${title}`),
    ...meatless.map((title) => `Verdura ${title}`),
    ...others.map((title) => `Harlow's ${title}`),
  ];
  const shop = useShop({ stores: STORES, products: productFile({ '': titles }) });

  test.each([
    ['sea salt', "Harlow's Cornish Sea Salt Flakes 250g"],
    ['chicken', "Harlow's British Diced Chicken Breast 400g"],
    ['1 lemon', "Harlow's Unwaxed Lemons x4"],
    ['green tea', "Harlow's Green Tea Bags x40"],
    ['jam', "Harlow's Apricot Jam 340g"],
    ['tomatoes', "Harlow's Vine Tomatoes"],
    ['milk', "Harlow's Fresh British Semi Skimmed Milk 1L"],
    ['eggs', "Harlow's Large Free Range Eggs x12"],
    ['Krunchos sea salt', 'Krunchos Sea Salt'],
  ])('%s: %s', async (query, title) => {
    expect((await idsFound(shop, query))[0]).toBe(idOf(title));
  });
});

test('a category tells what a bare title is, whatever it is called', async () => {
  const shop = await shopForTest({
    stores: STORES,
    products: productFile({
      'Drinks > Energy Drinks': ['Zap Watermelon'],
      'Long-Life Milk': ['Coconut Milk', ...'ABCDEFGH'.split('').map((letter) => `Whole Milk ${letter}`)],
      'Food Cupboard': ['Thai Coconut Milk', 'Kidney Beans in Chilli Sauce', 'Kidney Beans', 'Porcini Mushrooms'],
    }),
  });
  expect(await idsFound(shop, 'watermelon')).toEqual([]);
  expect((await idsFound(shop, '400ml coconut milk'))[0]).toBe('Thai_Coconut_Milk');
  expect((await idsFound(shop, '1 tin kidney beans'))[0]).toBe('Kidney_Beans');
  expect(await idsFound(shop, 'dried porcini')).toEqual(['Porcini_Mushrooms']);
});

test.runIf(present.data && !onPostgres)('95% of the labelled queries are right on a real catalog', async () => {
  const shop = await shopForTest({ stores: STORES, products: productFile({ '': sourceProducts() }) });
  const labelled = readLabelledIds(join(present.data, 'relevance-dev.jsonl'));
  const wrong = [];
  for (const { query, acceptable } of labelled) {
    const [id] = await idsFound(shop, query);
    if (id ? !acceptable.has(id) : acceptable.size > 0) wrong.push(query);
  }
  expect(wrong.length, wrong.join('; ')).toBeLessThanOrEqual(0.05 * labelled.length);
});
