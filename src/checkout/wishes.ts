import type { StoredLine } from '../cart/read-lines.ts';
import { type Message, warning } from '../messages.ts';
import type { Substitution, Wish } from '../orders/order.ts';
import type { Shop } from '../shop/shop.ts';
import type { CheckoutLine } from './checkout-request.ts';
import type { Checkout } from './checkout-store.ts';

const BEST_MATCH: Substitution = { type: 'best_match' };

/** By variant id, with the default filled in. */
export function wishesOf({ wishes }: Checkout): (variantId: string) => Wish {
  const byVariant = new Map(wishes);
  return (variantId) => {
    const wish = byVariant.get(variantId);
    return { substitution: wish?.substitution ?? BEST_MATCH, note: wish?.note };
  };
}

/** These are our own fields, which most agents do not know, so a line that leaves them out keeps them. */
export function readWishes(
  { catalog }: Shop,
  checkout: Checkout,
  lines: Pick<CheckoutLine, 'item' | 'substitution' | 'note'>[],
): Message[] {
  const messages: Message[] = [];
  const wishes = new Map(checkout.wishes);
  for (const { item, substitution, note } of lines) {
    const variant = (substitution || note !== undefined) && catalog.range.variant(item.id);
    if (!variant) continue;
    const wish: Wish = { ...wishes.get(variant.id) };
    if (note !== undefined) wish.note = note.trim() || undefined;
    if (substitution?.type === 'specific') {
      const other = catalog.range.variant(substitution.item_id ?? '');
      wish.substitution = other ? { type: 'specific', item_id: other.id, title: other.title } : { type: 'refund' };
      const content = `The substitute named for ${variant.title} is not sold here, so the choice is now a refund.`;
      if (!other) messages.push(warning('substitute_not_found', content, '$.line_items'));
    } else if (substitution) wish.substitution = { type: substitution.type };
    wishes.set(variant.id, wish);
  }
  checkout.wishes = [...wishes];
  return messages;
}

export function wishesFor(lines: StoredLine[], wishes: Checkout['wishes']): Checkout['wishes'] {
  const ids = new Set(lines.map(({ itemId }) => itemId));
  return wishes?.filter(([variantId]) => ids.has(variantId));
}
