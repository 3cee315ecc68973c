import { type ItemView, itemView } from '../cart/cart-view.ts';
import type { Variant } from '../catalog/product.ts';
import { NoSuchThing } from '../errors.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { Order, OrderLine } from './order.ts';

const SUGGESTIONS = 8;

/** Why the variant may not stand in for the line, if it may not. */
export function objectionTo(order: Order, { substitution, item }: OrderLine, variant: Variant): string | undefined {
  if (substitution?.type === 'refund') return `The shopper wants no substitute for ${item.title}.`;
  if (substitution?.type === 'specific' && substitution.item_id !== variant.id) {
    return `The shopper accepts only ${substitution.title} in place of ${item.title}.`;
  }
  const isTooYoung = (variant.item.minimumAge ?? 0) > (order.confirmedAge ?? 0);
  return isTooYoung ? `${variant.title} has an age limit that the shopper has not confirmed.` : undefined;
}

export function substitutesFor(visit: StoreVisit, order: Order, lineId: string, query?: string): ItemView[] {
  const { shop, till } = visit;
  const line = order.lines.find(({ id }) => id === lineId);
  if (!line) throw new NoSuchThing(`The order has no line ${lineId}.`);
  const [ordered, named] = [line.item.id, line.substitution?.item_id ?? ''].map((id) => shop.catalog.range.variant(id));
  const accepts = (variant: Variant): boolean =>
    variant.item !== ordered?.item && till.canSell(variant) && !objectionTo(order, line, variant);
  const find = (): Variant[] => {
    if (named) return [named];
    if (ordered && !query) return shop.search.alternatives(ordered, till, SUGGESTIONS);
    return shop.search
      .search(query || line.item.title, { till, accepts, count: SUGGESTIONS })
      .flatMap((hit) => hit.variants);
  };
  return find()
    .filter(accepts)
    .slice(0, SUGGESTIONS)
    .map((variant) => itemView(shop, { variant, price: till.price(variant) }));
}
