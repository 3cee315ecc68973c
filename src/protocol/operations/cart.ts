import { cartView, type PricedCart } from '../../cart/cart-view.ts';
import { CartRequest, cancelCart, createCart, getCart, updateCart } from '../../cart/carts.ts';
import { Failure } from '../../messages.ts';
import { CAPABILITY, SCOPE } from '../../ucp.ts';
import { type Operation, type Outcome, operation } from '../operation.ts';
import { visitThrough } from './visit.ts';

function reply(result: PricedCart | Failure): Outcome {
  return result instanceof Failure ? result : cartView(result);
}

const CART = { capability: CAPABILITY.cart, scopes: [SCOPE.cart] };

export const CART_OPERATIONS: Operation[] = [
  operation({
    ...CART,
    name: 'create_cart',
    title: 'Create a cart',
    description:
      'Makes a cart from variant ids. A line that is sold out or over a limit is left out or reduced, and a warning ' +
      'in messages says so: tell the shopper. Give the shopper continue_url, which opens the cart in a browser.',
    method: 'POST',
    path: '/carts',
    input: { container: 'cart', schema: CartRequest },
    effect: 'creates',
    run: (call) => call.commit(async (tx) => reply(await createCart(tx, visitThrough(call), call.input))),
  }),
  operation({
    ...CART,
    name: 'get_cart',
    title: 'Get a cart',
    description: "Gives a cart at today's prices and stock, with any changes that the shopper made in the browser.",
    method: 'GET',
    path: '/carts/{id}',
    effect: 'reads',
    run: async (call) => reply(await getCart(call.services.database.read, visitThrough(call), call.id)),
  }),
  operation({
    ...CART,
    name: 'update_cart',
    title: 'Update a cart',
    description:
      'Replaces the whole cart: send every line that is to stay, and the context again. A line that you leave out ' +
      'is removed. Another store or address in the context reprices the cart, and messages say what changed.',
    method: 'PUT',
    path: '/carts/{id}',
    input: { container: 'cart', schema: CartRequest },
    effect: 'updates',
    run: (call) => call.commit(async (tx) => reply(await updateCart(tx, visitThrough(call), call.id, call.input))),
  }),
  operation({
    ...CART,
    name: 'cancel_cart',
    title: 'Cancel a cart',
    description: 'Deletes a cart for good, and gives its last state. Use it when the shopper starts over or gives up.',
    method: 'POST',
    path: '/carts/{id}/cancel',
    effect: 'ends',
    run: (call) => call.commit(async (tx) => reply(await cancelCart(tx, visitThrough(call), call.id))),
  }),
];
