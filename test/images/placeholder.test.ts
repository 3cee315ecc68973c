import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { placeholderImage } from '../../src/images/placeholder.ts';
import { choosePicture, EMOJI } from '../../src/images/placeholder-choice.ts';
import { drawPicture } from '../../src/images/placeholder-drawing.ts';
import { PACKS, type PackName } from '../../src/images/placeholder-packs.ts';

const GOOGLE_FOOD = 'Food, Beverages & Tobacco > Food Items';

describe('the choice of picture', () => {
  test.each([
    ['Valley Dairy Salted Butter (8 oz)', undefined, 'butter'],
    ['Butter Lettuce', 'Produce', 'leafy-green'],
    ['JALAPEÑO PEPPERS', undefined, 'hot-pepper'],
    ['Cherry Tomatoes', 'Produce > Fruit & Salad', 'tomato'],
    ['Chocolate Chip Cookies', undefined, 'cookie'],
    ['Tuna in Water', undefined, 'fish'],
    ['Creamy Peanut Butter', undefined, 'jar of peanuts'],
    ['Peanut-Free Spread', undefined, 'jar of spoon'],
    ['Ground Black Pepper', undefined, 'spiceJar of herb'],
    ['Strawberry Yogurt', 'Dairy', 'tub of strawberry'],
    ['Whole Peeled Tomatoes (28 oz Can)', undefined, 'can of tomato'],
    ['Diced Tomatoes', 'Pantry > Canned Tomatoes', 'can of tomato'],
    ['Sweet Peas', 'Frozen > Vegetables', 'frozenBag of pea-pod'],
    ['Bananas', `${GOOGLE_FOOD} > Fruits & Vegetables > Fresh & Frozen Fruits`, 'banana'],
    ['Bananas', GOOGLE_FOOD, 'banana'],
    ['Lemon Ginger', 'Beverages > Tea', 'teacup-without-handle'],
    ['Chicken & Rice Dinner', 'Pets > Dog Food', 'dog-face'],
    ['Shea Butter', 'Personal Care', 'lotion-bottle'],
    ['Root Beer', 'Beverages', 'cup-with-straw'],
    ['Lager', 'Beverages', 'beer-mug'],
    ['Spiced Rum', 'Snacks > Candy', 'candy'],
    ['Rotisserie Chicken', 'Deli > Prepared Foods', 'poultry-leg'],
    ['Flax Milk', undefined, 'milkCarton of glass-of-milk'],
    ['Manchego', 'Deli > Cheeses', 'cheese-wedge'],
    ['豆腐', '1234', 'shopping-cart'],
  ])('%s in %s is %s', (title, category, expected) => {
    const { pack, emoji } = choosePicture({ title, category });
    expect(pack ? `${pack} of ${emoji}` : emoji).toBe(expected);
  });
});

describe('the image', () => {
  test('is a PNG of 256 by 256 pixels, whatever the text', async () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('constructor', '</svg>', 'milk', '>>'));
    const property = fc.asyncProperty(text, text, async (title, category) => {
      const png = await placeholderImage({ title, category });
      expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 256, 256]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('is drawn once for all products that share a picture', async () => {
    const titles = ['Gala Apples', 'Fuji Apple (3 lb)', 'Apple Juice'];
    const [gala, fuji, juice] = await Promise.all(titles.map((title) => placeholderImage({ title })));
    expect(fuji).toBe(gala);
    expect(juice).not.toEqual(gala);
  });

  test('differs for every emoji and every pack', () => {
    const packs = Object.keys(PACKS) as PackName[];
    const pictures = [...Array.from(EMOJI, (emoji) => ({ emoji })), ...packs.map((pack) => ({ emoji: 'lemon', pack }))];
    const images = pictures.map((picture) => drawPicture({ kind: 'food', ...picture }).toString('base64'));
    expect(new Set(images).size).toBe(pictures.length);
  });
});
