import { disclosuresOf } from '../catalog/disclosures.ts';
import type { Item } from '../catalog/item.ts';
import type { Variant } from '../catalog/product.ts';
import { describePlace } from '../locations/place.ts';
import { type Message, warning } from '../messages.ts';
import { formatMoney } from '../money.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { BasketLine } from './basket.ts';
import { describeQuantity } from './line-request.ts';
import type { WantedLine } from './read-lines.ts';

const ALTERNATIVES_NAMED = 3;
/** Each takes a search, so a cart of 500 sold-out lines must not ask for them all. */
const MAX_LINES_WITH_ALTERNATIVES = 25;

/**
 * What the store can sell of the wanted lines now. A line that it cannot fill is left out or reduced, with a warning,
 * and the others go on.
 */
export function fillLines(
  visit: StoreVisit,
  wanted: WantedLine[],
  nextLineId: () => string,
): { lines: BasketLine[]; messages: Message[] } {
  const { shop, till } = visit;
  const lines: BasketLine[] = [];
  const messages: Message[] = [];
  // A weighed item's pieces and its loose weight come from the same stock.
  const taken = new Map<Item, number>();
  let leftOut = 0;
  for (const line of wanted) {
    const variant = shop.catalog.range.variant(line.itemId);
    const inStock = variant && till.canSell(variant) ? stepsInStock(visit, variant, taken.get(variant.item) ?? 0) : 0;
    if (!variant || inStock === 0) {
      messages.push(cannotSell(visit, line, variant, leftOut++ < MAX_LINES_WITH_ALTERNATIVES));
      continue;
    }

    const path = `$.line_items[${lines.length}]`;
    const allowed =
      Math.min(variant.item.maxQuantity || Infinity, shop.settings.cart.max_quantity) * variant.stepsPerUnit;
    const quantity = Math.min(line.quantity, inStock, allowed);
    for (const note of line.notes ?? []) messages.push({ ...note, path: `${path}.quantity` });
    if (quantity < line.quantity) {
      const [from, to] = [line.quantity, quantity].map((steps) => describeQuantity(variant, steps));
      const reason = quantity === allowed ? 'the most that one order may hold' : 'all that is in stock';
      const content = `${variant.title} was reduced from ${from} to ${to}, which is ${reason}.`;
      messages.push(warning('quantity_adjusted', content, `${path}.quantity`));
    }
    const price = till.price(variant);
    if (line.price !== undefined && line.price !== price.amount) {
      const [from, to] = [line.price, price.amount].map((amount) => formatMoney(amount, shop.currency));
      messages.push(warning('price_changed', `${variant.title} now costs ${to}; it was ${from}.`, path));
    }
    messages.push(...disclosuresOf(variant, path));
    taken.set(variant.item, (taken.get(variant.item) ?? 0) + quantity * variant.stockPerStep);
    lines.push({ id: line.id ?? nextLineId(), variant, quantity, price });
  }
  return { lines, messages };
}

function stepsInStock({ till }: StoreVisit, variant: Variant, taken: number): number {
  const increment = variant.quantityUnit?.increment ?? 1;
  return Math.max(0, Math.floor((till.stock(variant) - taken) / (variant.stockPerStep * increment))) * increment;
}

function cannotSell(visit: StoreVisit, line: WantedLine, variant: Variant | undefined, suggest: boolean): Message {
  const { shop, till, store, place } = visit;
  const path = '$.line_items';
  if (!variant) {
    const variants = shop.catalog.range.product(line.itemId)?.variants.slice(0, 10);
    const content = variants
      ? `${line.itemId} is a product, so it was left out. Choose one of its variants: ${nameAll(variants)}.`
      : `${line.title ?? `The item ${line.itemId}`} is not sold here, so it was left out.`;
    return warning('item_unavailable', content, path);
  }
  const isCarried = till.carries(variant);
  const alternatives = suggest ? shop.search.alternatives(variant, till, ALTERNATIVES_NAMED) : [];
  const content =
    `${variant.title} is ${isCarried ? 'out of stock' : 'not sold'} for ${describePlace(store, place.method)}, ` +
    `so it was left out.${alternatives.length > 0 ? ` In stock instead: ${nameAll(alternatives)}.` : ''}`;
  return warning(isCarried ? 'out_of_stock' : 'item_unavailable', content, path);
}

function nameAll(variants: Variant[]): string {
  return variants.map(({ title, id }) => `${title} [${id}]`).join('; ');
}
