import type { Operation } from '../operation.ts';
import { CART_OPERATIONS } from './cart.ts';
import { CATALOG_OPERATIONS } from './catalog.ts';
import { CHECKOUT_OPERATIONS } from './checkout.ts';
import { LOCATION_OPERATIONS } from './location.ts';
import { ORDER_OPERATIONS } from './order.ts';

/** The operation table, in the order in which an agent shops. */
export const OPERATIONS: Operation[] = [
  ...LOCATION_OPERATIONS,
  ...CATALOG_OPERATIONS,
  ...CART_OPERATIONS,
  ...CHECKOUT_OPERATIONS,
  ...ORDER_OPERATIONS,
];
