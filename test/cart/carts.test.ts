import { imageDimensionsFromData } from 'image-dimensions';
import { describe, expect, test } from 'vitest';
import { codesOf, lines, totalOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { shopForTest, useShop } from '../support/shop.ts';

const products = `id,item_group_id,title,brand,size,price,sale_price,sale_price_effective_date,member_price,sold_by,average_weight,max_quantity
milk,,Whole Milk,Alder,1 gal,3.00,,,,,,
eggs,,Alder Large Eggs 12 ct,Alder,12 ct,4.00,,,,,,2
jam/1 é,,Plum Jam,,,5.00,4.00,2031-03-01T00:00-0600/2031-03-08T00:00-0600,4.50,,,
cake,,Layer Cake,,,20.00,,,,,,
tea1,tea,Green Tea,,20 ct,3.00,,,,,,
tea2,tea,Green Tea,,40 ct,5.00,,,,,,
onion,,Yellow Onion,,,1.49,,,,lb,0.5,`;
const JAM = 'jam/1 é';

const shop = useShop({
  stores:
    'Store code,Business name,Postal code,Delivery postal codes\nA,Uptown,60640,60640\nB,Downtown,60603,"60603, 60604"',
  products,
  inventory: `store_code,id,availability,quantity,price
${['milk', 'eggs', JAM, 'tea1', 'tea2'].map((id) => `A,${id},in_stock,,`).join('\n')}
A,cake,in_stock,3,
A,onion,in_stock,10,
B,milk,in_stock,,3.50
B,eggs,in_stock,,
B,cake,out_of_stock,0,`,
});
const AT_A = { location: 'A' };
const create = (wanted, context: object = AT_A, options?) =>
  shop.agent.call('create_cart', { context, line_items: Array.isArray(wanted) ? wanted : lines(wanted) }, options);
const update = ({ id }, wanted, context: object = AT_A, options?) =>
  shop.agent.call('update_cart', { context, line_items: lines(wanted) }, { id, ...options });
const get = ({ id }, options?) => shop.agent.call('get_cart', undefined, { id, ...options });
const quantitiesOf = (cart) => Object.fromEntries(cart.line_items.map(({ item, quantity }) => [item.id, quantity]));
const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');

describe('the location hint', () => {
  const work = { id: 'work', name: 'Work', usedAt: 0, address: { postal_code: '60604' } };
  const cabin = { id: 'cabin', name: 'Cabin', usedAt: -1, address: { postal_code: '94103' } };

  test.each([
    [{ location: 'B' }, 350, []],
    [{ postal_code: '60640' }, 300, []],
    [{ postal_code: '60603' }, 350, []],
    [{ buyer_address_location: 'work' }, 350, []],
    [{ location: 'A', buyer_address_location: 'work', postal_code: '60603' }, 300, []],
    [{ buyer_address_location: 'work', postal_code: '60640' }, 350, []],
    [{}, 350, ['default_location']],
    [{ postal_code: '60605' }, 350, ['address_undeliverable']],
    [{ buyer_address_location: 'cabin' }, 300, ['address_undeliverable']],
    [{ location: 'none', postal_code: '60640' }, 300, ['location_not_found']],
  ])('%j gives one price in the search and in the cart', async (context, price, codes) => {
    const token = await shop.token('two@example.com', { addresses: [{ ...work, preferred: true }, cabin] });
    const found = await shop.agent.call('search_catalog', { query: 'milk', context }, { token });
    const cart = await create({ milk: 1 }, context, { token });
    expect([found.products[0].variants[0].price.amount, codesOf(found)]).toEqual([price, codes]);
    expect([totalOf(cart), codesOf(cart)]).toEqual([price, codes]);
  });

  test('rebuilds the cart when it changes, and says which lines changed', async () => {
    const wanted = { milk: 1, eggs: 1, cake: 1, tea1: 1 };
    const moved = await update(await create(wanted), wanted, { postal_code: '60603' });
    expect([quantitiesOf(moved), moved.ucp.status]).toEqual([{ milk: 1, eggs: 1 }, undefined]);
    expect(codesOf(moved)).toEqual(['location_changed', 'price_changed', 'out_of_stock', 'item_unavailable']);
    expect(textOf(moved)).toMatch(/delivery from Downtown.*Milk.*\$3\.50.*\$3\.00.*Layer Cake.*Green Tea/s);
  });

  test('is priced for pickup, with a warning, at a shop that does not deliver', async () => {
    const { agent } = await shopForTest({ stores: 'Store code,Business name\nA,Corner', products });
    const cart = await agent.call('create_cart', { context: { postal_code: '60640' }, line_items: lines({ milk: 1 }) });
    expect([totalOf(cart), codesOf(cart)]).toEqual([300, ['delivery_not_supported']]);
  });
});

describe('lines', () => {
  test('name the brand and the size once, and have a picture of more than 64 pixels', async () => {
    const { line_items } = await create({ milk: 1, eggs: 1, [JAM]: 1, onion: 1 });
    expect(line_items.map(({ item }) => item.title)).toEqual([
      'Alder Whole Milk (1 gal)',
      'Alder Large Eggs 12 ct',
      'Plum Jam',
      'Yellow Onion (each, about 0.5 lb)',
    ]);
    for (const { item } of line_items) {
      const { type, width, height } = imageDimensionsFromData(
        new Uint8Array(await (await fetch(item.image_url)).arrayBuffer()),
      );
      expect([type, Math.min(width, height) > 64]).toEqual(['png', true]);
    }
  });

  test('keep their ids over updates, and no id is used twice', async () => {
    const idsOf = (cart) => Object.fromEntries(cart.line_items.map(({ id, item }) => [item.id, id]));
    const first = await create({ milk: 1, eggs: 1 });
    const second = await update(first, { cake: 1, milk: 5 });
    expect(idsOf(second).milk).toBe(idsOf(first).milk);
    expect(Object.values(idsOf(first))).not.toContain(idsOf(second).cake);
    const line_items = [{ id: idsOf(second).cake, item: { id: 'tea1' }, quantity: 1 }];
    const third = await shop.agent.call('update_cart', { line_items }, { id: first.id });
    expect(idsOf(third)).toEqual({ tea1: idsOf(second).cake });
  });

  test('that are unknown or over a limit are flagged, and the rest go on', async () => {
    const cart = await create([...lines({ none: 1, tea: 1, eggs: 3, cake: 2, milk: 1 }), ...lines({ cake: 2 })]);
    expect(quantitiesOf(cart)).toEqual({ eggs: 2, cake: 3, milk: 1 });
    expect(cart.messages.map(({ type, code, path }) => [type, code, path])).toEqual([
      ['warning', 'item_unavailable', '$.line_items'],
      ['warning', 'item_unavailable', '$.line_items'],
      ['warning', 'quantity_adjusted', '$.line_items[0].quantity'],
      ['warning', 'quantity_adjusted', '$.line_items[1].quantity'],
    ]);
    expect(cart.messages[1].content).toMatch(/tea1.*tea2/);
  });

  test('of which none can be sold make no cart', async () => {
    const input = { context: { location: 'B' }, line_items: lines({ cake: 1 }) };
    const { status, payload } = await shop.agent.send('create_cart', input, { transport: 'rest' });
    expect([status, payload.ucp.status, codesOf(payload)]).toEqual([200, 'error', ['out_of_stock']]);
  });

  test('can be changed after one has sold out', async () => {
    const other = await shopForTest({ stores: 'Store code,Business name\nA,Corner', products });
    const { id } = await other.agent.call('create_cart', { context: AT_A, line_items: lines({ milk: 1, cake: 1 }) });
    await other.load('inventory', 'store_code,id,availability\nA,cake,out_of_stock', { delta: true });
    const read = await other.agent.call('get_cart', undefined, { id });
    expect([quantitiesOf(read), totalOf(read), codesOf(read)]).toEqual([{ milk: 1 }, 300, ['out_of_stock']]);
    const line_items = lines({ milk: 2, cake: 1 });
    const changed = await other.agent.call('update_cart', { context: AT_A, line_items }, { id });
    expect([quantitiesOf(changed), codesOf(changed)]).toEqual([{ milk: 2 }, ['out_of_stock']]);
  });

  test("take no price, title or total from the agent's request", async () => {
    const totals = [{ type: 'total', amount: 1 }];
    const cart = await create([{ item: { id: 'milk', price: 1, title: 'Free' }, quantity: 2, totals }]);
    expect([cart.line_items[0].item.title, totalOf(cart)]).toEqual(['Alder Whole Milk (1 gal)', 600]);
  });
});

test.each([
  ['2031-02-28T23:59:00-06:00', 500, 450],
  ['2031-03-01T00:00:00-06:00', 400, 400],
  ['2031-03-07T23:59:00-06:00', 400, 400],
  ['2031-03-08T00:00:00-06:00', 500, 450],
])('at %s a guest pays %i and a member %i', async (instant, ...prices) => {
  travelTo(instant);
  const tokens = [undefined, await shop.token('member@example.com', { isMember: true })];
  for (const [index, token] of tokens.entries()) {
    const [{ price, list_price }] = (await shop.agent.call('get_product', { id: JAM }, { token })).product.variants;
    expect([price.amount, list_price?.amount]).toEqual([prices[index], prices[index] < 500 ? 500 : undefined]);
    expect(totalOf(await create({ [JAM]: 2 }, AT_A, { token }))).toBe(prices[index] * 2);
  }
});

describe('weighed goods', () => {
  const LOOSE = 'onion_by_weight';
  const weighed = (id, quantity, quantity_unit?) => ({ item: { id, quantity_unit }, quantity });

  test('are offered by the piece first, so five onions are five pieces', async () => {
    const [{ variants }] = (await shop.agent.call('search_catalog', { query: '5 onions' })).products;
    expect(variants.map(({ id, quantity_unit }) => [id, quantity_unit?.unit])).toEqual([
      ['onion', undefined],
      [LOOSE, 'LBR'],
    ]);
    const cart = await create({ onion: 5 });
    expect([totalOf(cart), cart.line_items[0].item.unit_price.amount]).toEqual([375, 149]);
  });

  test.each([
    [150, undefined, 150, 224, []],
    [1, undefined, 25, 37, ['quantity_increment_revised']],
    [2, { unit: 'LBR' }, 200, 298, ['quantity_unit_converted']],
    [1, { unit: 'KGM' }, 225, 335, ['quantity_unit_converted', 'quantity_increment_revised']],
    [2000, undefined, 1000, 1490, ['quantity_adjusted']],
  ])('%i of loose weight in %j become %i steps', async (asked, unit, quantity, total, codes) => {
    const cart = await create([weighed(LOOSE, asked, unit)]);
    expect(cart.line_items).toMatchObject([
      { quantity, item: { price: 149, quantity_unit: { unit: 'LBR', scale: 2 } } },
    ]);
    expect([totalOf(cart), codesOf(cart)]).toEqual([total, codes]);
  });

  test('share one stock between pieces and weight, and never read a weight as pieces', async () => {
    expect(quantitiesOf(await create({ onion: 16, [LOOSE]: 500 }))).toEqual({ onion: 16, [LOOSE]: 200 });
    const cart = await create([weighed('milk', 1), weighed('onion', 150, { unit: 'LBR', scale: 2 })]);
    expect([quantitiesOf(cart), codesOf(cart)]).toEqual([{ milk: 1 }, ['quantity_unit_mismatch']]);
  });
});

describe('a cart', () => {
  test("of a shopper is not found by anyone else, and a guest's becomes the shopper's who writes to it", async () => {
    const [token, stranger] = [await shop.token('one@example.com'), await shop.token('stranger@example.com')];
    const adopted = await update(await create({ milk: 1 }), { milk: 1 }, AT_A, { token });
    for (const { id } of [await create({ milk: 1 }, AT_A, { token }), adopted]) {
      for (const name of ['get_cart', 'update_cart', 'cancel_cart']) {
        for (const other of [undefined, stranger]) {
          const refused = await shop.agent.call(name, { line_items: [] }, { id, token: other });
          expect(refused).toEqual(await get({ id: 'none' }));
        }
      }
      expect(quantitiesOf(await get({ id }, { token }))).toEqual({ milk: 1 });
    }
  });

  test('expires when it says, and its link with it', async () => {
    const cart = await create({ milk: 1 });
    travelTo(Date.parse(cart.expires_at) - 60_000);
    expect((await get(cart)).id).toBe(cart.id);
    travelTo(cart.expires_at);
    expect([codesOf(await get(cart)), codesOf(await update(cart, {}))]).toEqual([['not_found'], ['not_found']]);
    expect((await fetch(cart.continue_url)).status).toBe(404);
  });

  test('has an id with 128 random bits', async () => {
    const carts = await Promise.all(Array.from({ length: 40 }, () => create({ milk: 1 })));
    for (let place = 1; place <= 32; place++) {
      expect(new Set(carts.map(({ id }) => id.at(-place))).size).toBeGreaterThan(6);
    }
  });

  test("gives each of many callers at once its own cart, and none another shopper's", async () => {
    const owners = [];
    for (let at = 0; at < 70; at++) {
      const token = await shop.token(`crowd${at}@example.com`);
      owners.push({ token, cart: await create({ milk: at + 1 }, AT_A, { token }) });
    }
    const answers = await Promise.all(
      owners.map(({ token, cart }, at) =>
        Promise.all([
          get(cart, { token }),
          get(owners.at(at - 1).cart, { token }),
          shop.agent.send('get_cart', undefined, { id: cart.id, token: `${token}0` }),
          fetch(`${shop.url}/cart/%00/key`),
        ]),
      ),
    );
    answers.forEach(([own, others, forged, page], at) => {
      expect(quantitiesOf(own)).toEqual({ milk: at + 1 });
      expect([codesOf(others), forged.status]).toEqual([['not_found'], 401]);
      expect(page.status).toBeLessThan(500);
    });
  });

  test('holds one whole update of several that arrive at once', async () => {
    const cart = await create({ milk: 1 });
    await Promise.all([1, 2, 3, 4, 5, 6].map((count) => update(cart, { milk: count, tea1: count })));
    const { milk, tea1 } = quantitiesOf(await get(cart));
    expect(tea1).toBe(milk);
  });
});
