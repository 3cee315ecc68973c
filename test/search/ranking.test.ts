import { describe, expect, test } from 'vitest';
import { useShop } from '../support/shop.ts';
import { idOf, idsFound, productFile, STORES } from './catalog.ts';

// Wrong answers stand before right ones, so that the order of the file never helps.
const SHELVES = {
  'Household > Kitchen Supplies': ['Avocado Slicer', 'Lemon Dish Soap', 'Plastic Cups', 'Aluminum Foil'],
  'Health & Beauty > Hair': ['Coconut Milk Shampoo', 'Hair Spritz'],
  'Pets > Dog': ['Beef Tripe Dog Food', 'Chicken & Rice Dog Food'],
  'Snacks > Chips': ['Sea Salt & Vinegar Potato Chips', 'Gluten Free Pretzels', 'Ritzo® Original Crackers'],
  'Bakery > Cakes & Pies': ['Rhubarb Pie', 'Carrot Cake', 'Banana Bread'],
  'Frozen > Vegetables': ['Frozen Spinach', 'Parsnips & Turnips', 'Garden Peas'],
  'Pantry > Spices': ['Salt & Pepper Grinder Set', 'Plain Salt', 'Basil', 'Ground Ginger', 'Ground Black Pepper'],
  'Pantry > Canned Goods': [
    'Crushed Tomatoes',
    'Whole Peeled Tomatoes',
    'Chicken Bone Broth',
    'Chicken Stock',
    'Vegetable Stock',
    'Coconut Milk',
    'Garbanzo Beans',
  ],
  'Pantry > Baking': ['Almond Flour', 'All-Purpose Flour', 'Powdered Sugar', 'Granulated Sugar', 'Baking Soda'],
  'Pantry > Oils & Spreads': [
    'Avocado Oil',
    'Olive Oil',
    'Canola Oil',
    'Peanut Butter',
    'Strawberry Jam',
    'Worcestershire Sauce',
  ],
  'Pantry > Pasta': ['Spaghetti', 'Gluten Free Penne'],
  'Dairy > Butter & Cream': ['Unsalted Butter', 'Salted Butter', 'Crème Fraîche', 'Heavy Whipping Cream'],
  'Dairy > Milk & Eggs': ['Chocolate Milk', 'Unsweetened Almondmilk', 'Whole Milk', 'Large Eggs'],
  'Meat > Fresh Meat': [
    'Diced Ham',
    'Ham Steak',
    'Plant-Based Ground Beef',
    'Ground Beef',
    'Beef Sirloin Steak',
    'Roast Chicken Thighs',
    'Free Range Chicken Thighs',
    'Pork Chops',
  ],
  'Produce > Fresh Vegetables': [
    'Hass Avocados',
    'Tomatoes',
    'Spinach',
    'Fresh Basil',
    'Ginger Root',
    'Green Onions',
    'Red Onions',
    'Baby Zucchini',
    'Zucchini Squash',
    'Eggplant',
    'Jalapeño Peppers',
    'Cilantro',
    'Carrots',
    'Lemons',
    'Watermelon',
    'Garlic',
  ],
};

const shop = useShop({ stores: STORES, products: productFile(SHELVES) });

function firstHits(cases) {
  test.each(Object.entries(cases))('%s: %s', async (query, title) => {
    expect((await idsFound(shop, query))[0]).toBe(idOf(title));
  });
}

describe('the thing itself comes before what is made from it or used on it', () => {
  firstHits({
    avocado: 'Hass Avocados',
    lemon: 'Lemons',
    carrot: 'Carrots',
    milk: 'Whole Milk',
    flour: 'All-Purpose Flour',
    sugar: 'Granulated Sugar',
    'coconut milk': 'Coconut Milk',
    'chicken stock': 'Chicken Stock',
    'ground beef': 'Ground Beef',
    'chicken thighs': 'Free Range Chicken Thighs',
    steak: 'Beef Sirloin Steak',
    zucchini: 'Zucchini Squash',
  });

  test('and those follow it', async () => {
    expect(await idsFound(shop, 'avocado')).toEqual(['Hass_Avocados', 'Avocado_Oil', 'Avocado_Slicer']);
  });
});

describe('other goods are found when they are asked for', () => {
  firstHits({
    'avocado slicer': 'Avocado Slicer',
    'tripe dog food': 'Beef Tripe Dog Food',
    shampoo: 'Coconut Milk Shampoo',
    'vegan ground beef': 'Plant-Based Ground Beef',
    Ritzo: 'Ritzo® Original Crackers',
  });
});

describe('produce and herbs are fresh unless the query says otherwise', () => {
  firstHits({
    basil: 'Fresh Basil',
    'dried basil': 'Basil',
    spinach: 'Spinach',
    'frozen spinach': 'Frozen Spinach',
    ginger: 'Ginger Root',
    '1 tsp ground ginger': 'Ground Ginger',
    '2 tomatoes, crushed': 'Tomatoes',
    '14 oz crushed tomatoes': 'Crushed Tomatoes',
    peas: 'Garden Peas',
  });
});

describe('a whole recipe line is read', () => {
  firstHits({
    '1 (28-oz) can whole tomatoes, drained': 'Whole Peeled Tomatoes',
    '175g/6oz plain flour, plus extra for dusting': 'All-Purpose Flour',
    '¼ cup plus 2 tablespoons olive oil': 'Olive Oil',
    '3 fat cloves garlic, finely chopped': 'Garlic',
    'Zest and juice of 1 lemon': 'Lemons',
    '2 large egg yolks, beaten with 1 tsp milk': 'Large Eggs',
    '4 tbsp butter, unsalted': 'Unsalted Butter',
    '3 tbsp unsalted butter (not margarine)': 'Unsalted Butter',
    '1 cup chicken or vegetable stock': 'Chicken Stock',
    '1 cup ham or vegetable stock': 'Vegetable Stock',
    '2 tbsp almond or all-purpose flour': 'Almond Flour',
    '2 tbsp sugar or maple syrup': 'Granulated Sugar',
    '½ cup red or green onion': 'Red Onions',
    '2 tbsp lard or olive oil': 'Olive Oil',
    '2 tbsp fresh herbs, such as cilantro': 'Cilantro',
    '250ml chicken stock (vegetarians can substitute vegetable stock)': 'Chicken Stock',
    'Salt and freshly ground pepper, to taste': 'Plain Salt',
    'sprinkle of powdered sugar': 'Powdered Sugar',
  });
});

describe('other names, spellings and slips', () => {
  firstHits({
    aubergines: 'Eggplant',
    brinjal: 'Eggplant',
    'spring onion': 'Green Onions',
    'double cream': 'Heavy Whipping Cream',
    'tinned chickpeas': 'Garbanzo Beans',
    'bicarbonate of soda': 'Baking Soda',
    'beef mince': 'Ground Beef',
    'creme fraiche': 'Crème Fraîche',
    jalapeno: 'Jalapeño Peppers',
    'almond milk': 'Unsweetened Almondmilk',
    peanutbutter: 'Peanut Butter',
    'water melon': 'Watermelon',
    'worchestershire sause': 'Worcestershire Sauce',
    zocchuni: 'Zucchini Squash',
    spinnach: 'Spinach',
  });
});

describe('qualifiers are constraints', () => {
  test.each([
    ['salted butter', ['Salted Butter']],
    ['unsalted butter', ['Unsalted Butter']],
    ['gluten-free pasta', ['Gluten Free Penne']],
    ['8 oz pasta (gluten free)', ['Gluten Free Penne']],
  ])('%s', async (query, titles) => {
    expect(await idsFound(shop, query)).toEqual(titles.map(idOf));
  });
});

test.each([
  '2 cups diced rhubarb',
  'beef tripe',
  'bananas',
  'parsnips',
  'pig ears',
  'Sprite',
  'gluten free spaghetti',
  'glutten free flour',
  'nut-free pretzels',
  '4 tbsp dairy-free butter',
  'sugar free jam',
  'lawn mower',
  '"*" OR NEAR(',
])('what is not sold gives no products: %s', async (query) => {
  expect(await idsFound(shop, query)).toEqual([]);
});
