import { expect, test } from 'vitest';
import { useShop } from '../support/shop.ts';
import { idOf, idsFound, productFile, STORES } from './catalog.ts';

// Wrong answers stand before right ones, so that the order of the file never helps.
const SHELVES = {
  Baby: ['Size 6 Diapers', 'Overnight Diapers Size 4', 'Stage 1 Baby Food', 'Stage 2 Pear Baby Food'],
  Household: [
    '30 Gallon Trash Bags',
    '13 Gallon Trash Bags',
    'Compostable Small Kitchen Drawstring Trash Bags, 4 Gallon',
    '#2 Coffee Filters',
    'No. 4 Coffee Filters',
    'Activated Charcoal',
    'Charcoal Briquets',
  ],
  'Plant Milks': ['Vanilla Oat Beverage', 'Non-Dairy Oat Beverage'],
  Pets: ['Original Cat Food', 'Healthy Kitten Formula Dry Cat Food'],
  Dairy: ['Whole Milk', '2 Percent Milk', '1% Milk', 'Large Eggs', 'German Butter'],
  Meat: ['Ground Beef', '80/20 Ground Beef', '93% Lean Ground Beef', 'St. Louis Pork Ribs', 'BNLS SKNLS CHKN BRST'],
  Drinks: ['S. Pellegrino Mineral Water', 'J. Roget Champagne', 'Mountain Dew Soda', 'Dr Pepper'],
  Juices: ['Tropical Orange Juice', 'Cascade Raspberry Nectar'],
  Pantry: ['Original Sauce', 'A.1. Steak Sauce', 'Peanut Butter', 'Spaghetti', 'Gluten Free Penne', 'Plum Jam'],
  Snacks: [
    'Cookies',
    'Nut Free Cookies',
    'Dairy Free Cookies',
    'Nut & Dairy Free Cookies',
    'Gluten, Nut and Dairy Free Cookies',
  ],
};

const shop = useShop({ stores: STORES, products: productFile(SHELVES) });

test.each([
  ['size 4 diapers', 'Overnight Diapers Size 4'],
  ['2 packs of diapers, size 4', 'Overnight Diapers Size 4'],
  ['stage 2 baby food', 'Stage 2 Pear Baby Food'],
  ['kitten food', 'Healthy Kitten Formula Dry Cat Food'],
  ['#4 coffee filters', 'No. 4 Coffee Filters'],
  ['13 gallon trash bags', '13 Gallon Trash Bags'],
  ['4 gallon trash bags', 'Compostable Small Kitchen Drawstring Trash Bags, 4 Gallon'],
  ['charcoal', 'Charcoal Briquets'],
  ['oat milk', 'Non-Dairy Oat Beverage'],
  ['milk (no dairy)', 'Non-Dairy Oat Beverage'],
  ['tropicle orange juice', 'Tropical Orange Juice'],
  ['one percent milk', '1% Milk'],
  ['2% milk', '2 Percent Milk'],
  ['93/7 ground beef', '93% Lean Ground Beef'],
  ['1 lb ground beef (80% lean)', '80/20 Ground Beef'],
  ['San Pellegrino', 'S. Pellegrino Mineral Water'],
  ['jacques roget champagne', 'J. Roget Champagne'],
  ['Mtn Dew', 'Mountain Dew Soda'],
  ['doctor pepper', 'Dr Pepper'],
  ['A1 sauce', 'A.1. Steak Sauce'],
  ['2 boneless chicken breasts', 'BNLS SKNLS CHKN BRST'],
  ['can you find me some eggs', 'Large Eggs'],
  ['Where is the peanut butter?', 'Peanut Butter'],
  ['what kinds of eggs do you have?', 'Large Eggs'],
  ['is peanut butter available, please?', 'Peanut Butter'],
  ['please add milk to my cart', 'Whole Milk'],
  ['I’m looking for gluten free pasta', 'Gluten Free Penne'],
])('%s: %s', async (query, title) => {
  expect((await idsFound(shop, query))[0]).toBe(idOf(title));
});

test.each([
  'size 1 diapers',
  'St. Germain',
  'tropicana orange juice',
  'cascade pods',
  '1 tbsp Pickapeppa sauce',
  '1 cup jostaberry jam',
  '1 cup lactose-intolerant friendly milk',
  'vegan pellegrino',
  'do you have rhubarb?',
])('what is not sold gives no products: %s', async (query) => {
  expect(await idsFound(shop, query)).toEqual([]);
});

test.each([
  ['pasta for celiacs', ['Gluten Free Penne']],
  ['8 oz coeliac-safe pasta', ['Gluten Free Penne']],
  ['pasta for someone with a gluten intolerance', ['Gluten Free Penne']],
  ['12 cookies (wheat allergy)', ['Gluten, Nut and Dairy Free Cookies']],
  ['cookies, allergic to gluten', ['Gluten, Nut and Dairy Free Cookies']],
  ['nut, gluten and dairy free cookies', ['Gluten, Nut and Dairy Free Cookies']],
  ['cookies without nuts or dairy', ['Nut & Dairy Free Cookies', 'Gluten, Nut and Dairy Free Cookies']],
  ['6 cookies, no nuts or eggs', []],
])('an allergy is a constraint however it is put: %s', async (query, titles) => {
  expect(await idsFound(shop, query)).toEqual(titles.map(idOf));
});

test('a category that the shop does not have is not mistaken for a product that it does not sell', async () => {
  const search = (category) =>
    shop.agent.call('search_catalog', { query: 'milk', filters: { categories: [category] } });
  expect(await search('Milk & Cheese')).toMatchObject({
    products: [],
    messages: [{ code: 'category_not_found', content: expect.stringContaining('Baby; Dairy; Drinks') }],
  });
  expect((await search('Meat')).messages).toBeUndefined();
});
