import type { QuantityUnit } from '../catalog/product.ts';
import { unlessEmpty } from '../messages.ts';
import type { Bill } from '../pricing/bill.ts';
import { lineTotalsOf, type Total, totalsOf } from '../pricing/totals.ts';
import { type UnitPrice, unitPrice } from '../pricing/unit-price.ts';
import { imageUrls, policyLinks, type Shop } from '../shop/shop.ts';
import type { Basket, BasketLine } from './basket.ts';
import type { Cart } from './cart-store.ts';
import type { PricedContents } from './contents.ts';
import { discountsView } from './discounts.ts';
import { loyaltyView } from './loyalty.ts';

/** A stored cart at today's prices and stock. */
export interface PricedCart extends PricedContents {
  cart: Cart;
}

export interface ItemView {
  id: string;
  title: string;
  price: number;
  image_url: string;
  quantity_unit?: QuantityUnit;
  unit_price?: UnitPrice;
}

export interface LineView {
  id: string;
  item: ItemView;
  quantity: number;
  totals: Total[];
}

export function cartPath({ id, linkKey }: Cart): string {
  return `/cart/${id}/${linkKey}`;
}

export function itemView(shop: Shop, { variant, price }: Pick<BasketLine, 'variant' | 'price'>): ItemView {
  return {
    id: variant.id,
    title: variant.title,
    price: price.amount,
    image_url: imageUrls(shop, variant)[0] as string,
    quantity_unit: variant.quantityUnit,
    // On a line, a unit price says that the final amount follows the weight. A pack's shelf comparison does not.
    unit_price: variant.item.soldBy ? unitPrice(variant, price, shop.currency) : undefined,
  };
}

export function lineViews(shop: Shop, { lines, bill }: Basket): LineView[] {
  return lines.map((line, index) => ({
    id: line.id,
    item: itemView(shop, line),
    quantity: line.quantity,
    totals: lineTotalsOf(bill.lines[index] as Bill['lines'][number]),
  }));
}

export function cartView({ cart, visit, basket, messages }: PricedCart): object {
  const { shop } = visit;
  return {
    id: cart.id,
    line_items: lineViews(shop, basket),
    context: cart.context,
    buyer: cart.buyer,
    currency: shop.currency,
    totals: totalsOf(basket.bill, basket.terms, shop.currency),
    discounts: discountsView(visit, cart.codes, basket),
    loyalty: loyaltyView(visit),
    messages: unlessEmpty(messages),
    links: unlessEmpty(policyLinks(shop)),
    continue_url: shop.url + cartPath(cart),
    expires_at: new Date(cart.expiresAt).toISOString(),
  };
}
