import { type BasketLine, goodsOf } from '../cart/basket.ts';
import { itemView } from '../cart/cart-view.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { OrderLine } from './order.ts';

export function orderLineOf(visit: StoreVisit, line: BasketLine): OrderLine {
  const { shop, store } = visit;
  const { item, slot, stockPerStep } = line.variant;
  return {
    id: line.id,
    item: itemView(shop, line),
    goods: goodsOf(visit, line),
    stock: { itemId: item.id, perStep: stockPerStep },
    soldBy: item.soldBy,
    aisle: shop.catalog.shelf(store.id).columns.aisle.at(slot) ?? item.aisle,
    category: item.category,
    gtin: item.gtin,
    minimumAge: item.minimumAge,
  };
}

/** "3", or "1.5 lb". */
export function describeAmount({ item, goods }: OrderLine, quantity: number): string {
  return item.quantity_unit ? `${quantity / goods.stepsPerUnit} ${item.quantity_unit.display_text}` : String(quantity);
}
