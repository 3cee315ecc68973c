import type { Variant } from '../catalog/product.ts';
import { error, type Message, warning } from '../messages.ts';
import type { Shop } from '../shop/shop.ts';
import { describeQuantity, type LineRequest, quantityInOwnUnit } from './line-request.ts';

export interface StoredLine {
  id: string;
  itemId: string;
  quantity: number;
  /** As last written, so that a line can be named after its item is withdrawn and a new price can be pointed out. */
  title: string;
  price?: number;
}

/** A line that the shopper wants, before the store has said whether it can be filled. */
export interface WantedLine extends Partial<StoredLine> {
  itemId: string;
  quantity: number;
  /** What to say of the line, once its place in the reply is known. */
  notes?: Message[];
}

/**
 * Turns a request's lines into wanted ones: one for each variant, in its own unit. Google sends no line ids, so a
 * line is matched to an earlier one by its id or else by its item, and keeps that line's id.
 */
export function readLines(
  shop: Shop,
  requests: LineRequest[],
  earlier: StoredLine[],
): { lines: WantedLine[]; messages: Message[] } {
  const { range } = shop.catalog;
  const earlierById = new Map(earlier.map((line) => [line.id, line]));
  const earlierByItem = new Map(earlier.map((line) => [line.itemId, line]));
  const lines = new Map<string, WantedLine>();
  const messages: Message[] = [];
  for (const request of requests) {
    const variant = range.variant(request.item.id);
    const itemId = variant?.id ?? request.item.id;
    const before = earlierByItem.get(itemId);
    const notes: Message[] = [];
    const quantity = variant ? readQuantity(variant, request, notes) : request.quantity;
    const line = lines.get(itemId);
    if (quantity === undefined) {
      messages.push(wrongUnit(variant as Variant));
      if (before && !line) lines.set(itemId, { ...before, id: undefined });
    } else if (line) {
      line.quantity += quantity;
      line.notes = [...(line.notes ?? []), ...notes];
    } else {
      const id = request.id !== undefined && earlierById.delete(request.id) ? request.id : undefined;
      lines.set(itemId, { id, itemId, quantity, title: before?.title, price: before?.price, notes });
    }
  }
  for (const line of lines.values()) {
    const id = earlierByItem.get(line.itemId)?.id;
    if (line.id === undefined && id !== undefined && earlierById.has(id)) line.id = id;
  }
  return { lines: [...lines.values()], messages };
}

function readQuantity(variant: Variant, request: LineRequest, notes: Message[]): number | undefined {
  const quantity = quantityInOwnUnit(variant, request);
  if (quantity === undefined || !variant.quantityUnit) return quantity;
  const { increment, unit, scale } = variant.quantityUnit;
  const asserted = request.item.quantity_unit;
  if (asserted && (asserted.unit !== unit || asserted.scale !== scale)) {
    const content = `The amount of ${variant.title} was converted to ${describeQuantity(variant, quantity)}.`;
    notes.push(warning('quantity_unit_converted', content));
  }
  const stepped = Math.max(1, Math.round(quantity / increment)) * increment;
  if (stepped !== quantity) {
    const [step, from, to] = [increment, quantity, stepped].map((steps) => describeQuantity(variant, steps));
    notes.push(
      warning('quantity_increment_revised', `${variant.title} is sold in steps of ${step}, so ${from} became ${to}.`),
    );
  }
  return stepped;
}

function wrongUnit(variant: Variant): Message {
  const other = variant.product.variants.find((sibling) => sibling.item === variant.item && sibling !== variant);
  const basis = variant.quantityUnit ? 'by weight' : 'by the piece';
  const advice = other ? ` To buy it the other way, use the variant ${other.id}.` : '';
  const content = `${variant.title} is sold ${basis}, not in the unit given, so its line was left as it was.${advice}`;
  return error('quantity_unit_mismatch', content, 'recoverable', '$.line_items');
}
