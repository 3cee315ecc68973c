import { type Cart, saveCart } from '../cart/cart-store.ts';
import { CartRequest, createCart } from '../cart/carts.ts';
import type { LineRequest } from '../cart/line-request.ts';
import { readLines } from '../cart/read-lines.ts';
import { Failure } from '../messages.ts';
import { Buyer, Context } from '../shop/request-fields.ts';
import type { Shop } from '../shop/shop.ts';
import type { Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { validator } from '../validation.ts';
import type { Query } from './permalink-url.ts';

export const PERMALINK_PATH = '/buy';

const METHOD = 'fulfillment/methods/0';
const checkRequest = validator(CartRequest, { fromText: true });

/** The cart that a link asks for. Only these fields are read, so a link sets no price, tip, consent or payment. */
export function requestOf(items: LineRequest[], fields: Query['fields']): CartRequest {
  const below = (root: string, names: string[]): Record<string, string | undefined> =>
    Object.fromEntries(names.map((name) => [name, fields.get(`${root}/${name}`)]).filter(([, value]) => value));
  const indexesOf = (root: string): number[] => {
    const entry = new RegExp(`^${root}/(0|[1-9]\\d{0,8})(/|$)`);
    const found = [...fields.keys()].flatMap((pointer) => entry.exec(pointer)?.[1] ?? []);
    return [...new Set(found)].map(Number).sort((a, b) => a - b);
  };

  const added = indexesOf('line_items')
    .filter((index) => index >= items.length && fields.has(`line_items/${index}/item/id`))
    .map((index) => ({
      item: below(`line_items/${index}/item`, ['id']),
      quantity: fields.get(`line_items/${index}/quantity`) ?? 1,
    }));
  const { eligibility: _, ...hints } = Context.properties;
  const context = below('context', Object.keys(hints));
  // A destination outranks the context, where a store or a saved address is `location`.
  const destination = below(`${METHOD}/destinations/0`, ['postal_code', 'address_region', 'address_country']);
  if (destination.postal_code) Object.assign(context, destination, { location: undefined });
  else context.location = fields.get(`${METHOD}/selected_destination_id`) ?? context.location;
  // No code holds a space, and the page repeats a wrong one, which must not become a stranger's sentence.
  const codes = indexesOf('discounts/codes')
    .map((index) => fields.get(`discounts/codes/${index}`)?.trim() ?? '')
    .filter((code) => /^\S+$/.test(code));
  return checkRequest({
    line_items: [...items, ...added],
    context,
    buyer: below('buyer', Object.keys(Buyer.properties)),
    discounts: codes.length > 0 ? { codes } : undefined,
  });
}

/** The lines are stored as they were asked for, so that the cart's page can say which of them cannot be sold. */
export async function createLinkedCart(tx: Sql, visit: Visit, request: CartRequest): Promise<Cart | undefined> {
  // Anyone can write a link, so it must not send a signed-in shopper's confirmation elsewhere.
  const buyer = visit.shopper ? undefined : request.buyer;
  const priced = await createCart(tx, visit, { ...request, buyer, line_items: [] });
  if (priced instanceof Failure) return undefined;
  const { cart } = priced;
  const wanted = request.line_items.map(({ item, quantity }) => ({ item: variantOf(visit.shop, item.id), quantity }));
  cart.lines = readLines(visit.shop, wanted, []).lines.map(({ itemId, quantity }) => ({
    id: `li_${++cart.lineCount}`,
    itemId,
    quantity,
    title: visit.shop.catalog.range.variant(itemId)?.title ?? 'An item in the link',
  }));
  await saveCart(tx, cart);
  return cart;
}

/** A product that has one variant stands for it. */
function variantOf({ catalog: { range } }: Shop, id: string): { id: string } {
  const [only, another] = range.variant(id) ? [] : (range.product(id)?.variants ?? []);
  return { id: only && !another ? only.id : id };
}
