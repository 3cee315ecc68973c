import { CAPABILITY } from '../ucp.ts';
import { images, link, titles } from './cart-display-checks.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader } from './check.ts';
import { type Choice, type Examination, messagesOf } from './examination.ts';
import { Cart, type Reply } from './shapes.ts';

const readCart = reader(Cart);

interface Line {
  item: { id: string };
  quantity: number;
}

function linesOf(choices: Choice[]): Line[] {
  return choices.map(({ variant }) => ({ item: { id: variant.id }, quantity: variant.quantity_unit?.increment ?? 1 }));
}

function contents(lines: Line[]): string {
  const each = lines.map(({ item, quantity }) => `${quantity} x ${item.id}`);
  return each.sort().join(', ') || 'nothing';
}

function cartHolding(lines: Line[], reply: Reply): Cart {
  const cart = readCart('the reply', reply);
  if (contents(cart.line_items) !== contents(lines)) {
    const reason = reply.messages?.length ? ` ${messagesOf(reply)}` : '';
    fail(`The cart holds ${contents(cart.line_items)}, and should hold ${contents(lines)}.${reason}`);
  }
  return cart;
}

function cartOf({ found }: Examination): Cart {
  return needs(found.cart, 'a cart');
}

const create: Check = {
  id: 'cart.create',
  title: 'A cart takes what the search found',
  fix: "Accept each available variant's id as item.id, and answer with the whole cart.",
  async run(exam) {
    exam.require(CAPABILITY.cart);
    const lines = linesOf(needs(exam.found.choices, 'a product'));
    const reply = await exam.succeed('create_cart', { line_items: lines, context: exam.found.context });
    exam.found.cart = cartHolding(lines, reply);
  },
};

const prices: Check = {
  id: 'cart.prices',
  title: 'It charges what the search showed, and its totals add up',
  fix: 'Price search and cart alike, from the same location hint. All other totals must sum to the total.',
  run(exam) {
    const { line_items: lines, totals, currency } = cartOf(exam);
    const amountsOf = (wanted: (type: string) => boolean): number[] =>
      totals.filter(({ type }) => wanted(type)).map(({ amount }) => amount);
    const [total] = amountsOf((type) => type === 'total');
    const sum = amountsOf((type) => type !== 'total').reduce((a, b) => a + b, 0);
    failOnAny([
      ...lines.map(({ item }) => {
        const shown = exam.found.choices?.find(({ variant }) => variant.id === item.id)?.variant.price;
        const isSame = shown?.amount === item.price && shown.currency === currency;
        return !isSame && `"${item.title}" was ${shown?.amount} ${shown?.currency}, and is ${item.price} ${currency}.`;
      }),
      ...['subtotal', 'total'].map(
        (name) => amountsOf((type) => type === name).length !== 1 && `There must be exactly one ${name}.`,
      ),
      total !== undefined && total !== sum && `The total is ${total}, and its parts sum to ${sum}.`,
    ]);
  },
};

const update: Check = {
  id: 'cart.update',
  title: 'An update replaces its lines',
  fix: 'Make update_cart replace all the lines with those sent, match them by item id, and keep the id of the cart.',
  async run(exam) {
    const { id } = cartOf(exam);
    const before = linesOf(exam.found.choices as Choice[]);
    // Dropping a line asks for no more stock than the cart already has.
    const lines = before.length > 1 ? before.slice(1) : before;
    const reply = await exam.succeed('update_cart', { line_items: lines, context: exam.found.context }, id);
    const cart = cartHolding(lines, reply);
    if (cart.id !== id) {
      exam.openCarts.add(cart.id);
      fail(`The cart's id changed from ${id} to ${cart.id}.`);
    }
    exam.found.updatedCart = cart;
  },
};

const get: Check = {
  id: 'cart.get',
  title: 'It can be fetched again',
  fix: 'Store each change before answering, where every node can read it, and answer get_cart with the whole cart.',
  async run(exam) {
    const { id, line_items: lines } = needs(exam.found.updatedCart, 'an updated cart');
    cartHolding(lines, await exam.succeed('get_cart', {}, id));
  },
};

const cancel: Check = {
  id: 'cart.cancel',
  title: 'Canceling gives its last state',
  fix: 'Answer cancel_cart with the cart as it was before.',
  async run(exam) {
    const { id } = cartOf(exam);
    const reply = await exam.succeed('cancel_cart', {}, id);
    exam.openCarts.delete(id);
    exam.found.canceledCartId = id;
    if (readCart('the reply', reply).line_items.length === 0) fail('The reply has no lines.');
  },
};

const gone: Check = {
  id: 'cart.gone',
  title: 'A canceled cart is not_found',
  fix: 'End a canceled id at once. Answer it as a result (HTTP 200) with ucp.status "error" and the message not_found.',
  async run(exam) {
    const reply = await exam.call('get_cart', {}, needs(exam.found.canceledCartId, 'a canceled cart'));
    if ('line_items' in reply) fail('The canceled cart can still be fetched.');
    failOnAny([
      reply.ucp?.status !== 'error' && 'ucp.status is not "error".',
      !reply.messages?.some(({ type, code }) => type === 'error' && code === 'not_found') &&
        'There is no error message with the code not_found.',
    ]);
  },
};

export const CART_CHECKS: CheckGroup = {
  name: 'Cart',
  checks: [create, prices, titles, images, link, update, get, cancel, gone],
};
