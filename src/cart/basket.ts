import type { Item } from '../catalog/item.ts';
import type { Variant } from '../catalog/product.ts';
import { type Message, warning } from '../messages.ts';
import { formatMoney, millionthsOf } from '../money.ts';
import { type Bill, type Coupon, type Goods, priceBill, type TaxRate, type Terms } from '../pricing/bill.ts';
import type { Occasion } from '../pricing/rules.ts';
import type { Price } from '../pricing/till.ts';
import { serviceAt } from '../settings/schema.ts';
import type { StoreVisit } from '../shop/visit.ts';

/** A line that the store can fill. */
export interface BasketLine {
  id: string;
  variant: Variant;
  /** In the variant's steps. */
  quantity: number;
  price: Price;
}

/** Lines with their bill, in which they stand in the same order. */
export interface Basket {
  lines: BasketLine[];
  goods: Goods[];
  terms: Terms;
  bill: Bill;
}

export interface Extras {
  coupons: Coupon[];
  /** Set at checkout, which is also where the allowance for weighed goods is added. */
  tip?: number;
}

export function occasionOf({ store, now, shopper }: StoreVisit): Occasion {
  return { storeId: store.id, now, isMember: shopper?.isMember ?? false };
}

/** With no item, the rates on the fee. */
function taxesOn({ shop, store, place }: StoreVisit, item?: Item): TaxRate[] {
  return (
    shop.extensions.taxRates?.({ item, store, place }) ?? shop.rules.taxes(item ? item.taxClass : 'fees', store.id)
  );
}

export function goodsOf(visit: StoreVisit, { variant, quantity, price }: Omit<BasketLine, 'id'>): Goods {
  const { item, stepsPerUnit } = variant;
  const { rules } = visit.shop;
  return {
    quantity,
    stepsPerUnit,
    price: price.amount,
    rate: item.soldBy ? price.rate : undefined,
    deposit: variant.quantityUnit ? undefined : item.deposit,
    taxes: taxesOn(visit, item),
    multibuy: rules.multibuy(item, occasionOf(visit)),
  };
}

export function priceBasket(visit: StoreVisit, lines: BasketLine[], { coupons, tip }: Extras): Basket {
  const { settings, rules } = visit.shop;
  const { storeId, method } = visit.place;
  const service = serviceAt(settings, storeId, method);
  const terms: Terms = {
    method,
    fee: rules.amount(service.fee),
    freeFrom: service.free_from === undefined ? undefined : rules.amount(service.free_from),
    feeTaxes: taxesOn(visit),
    taxIncluded: settings.tax.included,
    coupons,
    tip: tip ?? 0,
    allowanceMillionths: tip === undefined ? 0 : millionthsOf(settings.checkout.weight_allowance_percent),
  };
  const goods = lines.map((line) => goodsOf(visit, line));
  return { lines, goods, terms, bill: priceBill(goods, terms) };
}

/** Says how much is missing, where the goods are worth less than the minimum order. */
export function shortfallOf({ shop, place }: StoreVisit, { lines, bill }: Basket): Message | undefined {
  const minimum = shop.rules.amount(serviceAt(shop.settings, place.storeId, place.method).minimum_order);
  const missing = minimum - (bill.subtotal - bill.itemsDiscount);
  if (missing <= 0 || lines.length === 0) return undefined;
  const [whole, rest] = [minimum, missing].map((amount) => formatMoney(amount, shop.currency));
  return warning(
    'minimum_order_not_met',
    `Add ${rest} more to reach the ${whole} minimum for ${place.method}.`,
    '$.totals',
  );
}
