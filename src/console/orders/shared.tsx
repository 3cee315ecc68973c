import type { JSX } from 'preact';
import type { OrderStatus } from '../../orders/order.ts';
import type { OrderSummary, StaffLine, StaffOrder } from '../../orders/staff-view.ts';
import { Badge, type Tone } from '../ui/parts.tsx';
import { dayName, inWords, localTime, personName } from '../ui/words.ts';

export const ORDERS_PATH = '/admin/orders';

export function orderLink({ id }: Pick<OrderSummary, 'id'>): string {
  return `${ORDERS_PATH}/${id}`;
}

const STATUSES: Record<OrderStatus, [Tone, string]> = {
  placed: ['info', 'New'],
  picking: ['warn', 'Picking'],
  ready: ['good', 'Ready'],
  handed_over: ['plain', 'Handed over'],
  delivered: ['plain', 'Delivered'],
  canceled: ['bad', 'Canceled'],
};

export function statusName(status: OrderStatus): string {
  return STATUSES[status][1];
}

export function StatusBadge({ order: { status } }: { order: OrderSummary }): JSX.Element {
  return <Badge tone={STATUSES[status][0]}>{statusName(status)}</Badge>;
}

/** In the store's own time. On paper, "Today" will not do for a `dateFormat`. */
export function slotName({ slot, store }: OrderSummary, dateFormat?: string): string {
  const [start, end] = [localTime(slot.start, store.time_zone), localTime(slot.end, store.time_zone)];
  return `${dateFormat ? start.toFormat(dateFormat) : dayName(start)} ${start.toFormat('HH:mm')}–${end.toFormat('HH:mm')}`;
}

export function buyerName({ buyer }: OrderSummary): string {
  return personName(buyer);
}

export function methodAndSlot(order: OrderSummary, dateFormat?: string): string {
  return `${inWords(order.method)} · ${slotName(order, dateFormat)}`;
}

/** How many steps of the line's quantity make a piece, a pound or a kilogram. */
export function stepsPerUnit({ item }: StaffLine): number {
  return 10 ** (item.quantity_unit?.scale ?? 0);
}

/** "3", or "1.5 lb". */
export function amountText(line: StaffLine, quantity: number): string {
  const unit = line.item.quantity_unit;
  return unit ? `${quantity / stepsPerUnit(line)} ${unit.display_text}` : String(quantity);
}

export function pickedText(line: StaffLine): string {
  const { quantity, weight } = line.picked ?? { quantity: line.quantity };
  const weighed = weight && !line.item.quantity_unit ? ` (${weight} ${line.weight_unit})` : '';
  return amountText(line, quantity) + weighed;
}

export function wishText({ substitution }: StaffLine): string {
  if (substitution?.type === 'refund') return 'No substitute';
  return substitution?.type === 'specific' ? `Substitute only ${substitution.title}` : 'Substitute the best match';
}

export function substituteOf(order: StaffOrder, line: StaffLine): StaffLine | undefined {
  return order.lines.find(({ substitute_for }) => substitute_for === line.id);
}

const inWalkingOrder = new Intl.Collator('en', { numeric: true }).compare;

/** What was ordered, by aisle; by department where the store has not said where things are. */
export function byAisle({ lines }: StaffOrder): [string, StaffLine[]][] {
  const placeOf = ({ aisle, category }: StaffLine): string =>
    aisle ? aisle.replace(/^(?=\d)/, 'Aisle ') : (category?.split('>')[0]?.trim() ?? 'Other');
  const ordered = lines.filter((line) => !line.substitute_for);
  const places = [...new Set(ordered.map(placeOf))].sort(inWalkingOrder);
  return places.map((place) => [place, ordered.filter((line) => placeOf(line) === place)]);
}

export function addressText({ address }: StaffOrder): string {
  const { street_address, extended_address, address_locality, postal_code } = address ?? {};
  return [street_address, extended_address, address_locality, postal_code].filter(Boolean).join(', ');
}

export function minimumAgeOf({ lines }: StaffOrder): number {
  return Math.max(0, ...lines.filter(({ picked }) => picked?.quantity !== 0).map((line) => line.minimum_age ?? 0));
}
