import { isDeepStrictEqual } from 'node:util';
import Type, { type Static } from 'typebox';
import { MAX_LINES } from '../cart/line-request.ts';
import { Conflict, InvalidInput } from '../errors.ts';
import { allocate, formatMoney, scaleAmount, sumOf } from '../money.ts';
import { Id, optionalText } from '../shop/request-fields.ts';
import { type Adjustment, amountOf, type Order, type OrderLine, type Picked } from './order.ts';
import { adjust, priceAgain } from './settlement.ts';

export const RefundRequest = Type.Object(
  {
    id: optionalText(100, 'Yours. A refund with an id that the order has already is not made again.'),
    amount: Type.Optional(
      Type.Integer({ minimum: 1, description: 'In minor units. By default what was paid for the lines.' }),
    ),
    lines: Type.Optional(
      Type.Array(Type.Object({ id: Id, quantity: Type.Integer({ minimum: 1 }) }), { minItems: 1, maxItems: MAX_LINES }),
    ),
    reason: optionalText(500, 'The shopper sees this.'),
  },
  { additionalProperties: false },
);

export type RefundRequest = Static<typeof RefundRequest>;

/** Adds the refund to the order. Gives nothing if it was made before. */
export function addRefund(order: Order, request: RefundRequest): Adjustment | undefined {
  const id = request.id === undefined ? undefined : `refund_${request.id}`;
  const lines = request.lines?.map((line) => ({ id: line.id, quantity: -line.quantity }));
  const earlier = order.adjustments.find((adjustment) => adjustment.id === id);
  if (earlier) {
    const isSameAmount = request.amount === undefined || request.amount === -earlier.amount;
    if (isSameAmount && isDeepStrictEqual(lines, earlier.lines)) return undefined;
    throw new Conflict(`The id ${request.id} was used for another refund of this order. Use a new one.`);
  }
  if (order.status === 'canceled') throw new Conflict('The order is canceled, so nothing is left to refund.');
  if (!order.finalBill) throw new Conflict('Nothing is charged until the order is ready. Cancel it, or pick less.');
  if (!request.lines && !request.amount) throw new InvalidInput('$', 'needs an amount or lines.');

  const left = amountOf(order);
  const before = costOfKept(order);
  request.lines?.forEach(({ id: lineId, quantity }, index) => {
    const line = order.lines.find((each) => each.id === lineId);
    if (!line) throw new InvalidInput(`$.lines[${index}].id`, 'is not a line of this order.');
    const kept = keptOf(line).quantity;
    if (quantity > kept) throw new InvalidInput(`$.lines[${index}].quantity`, `is more than the ${kept} left.`);
    line.returned = (line.returned ?? 0) + quantity;
  });
  const amount = request.amount ?? Math.min(left, Math.max(0, before - costOfKept(order)));
  if (amount > left) throw new Conflict(`Only ${formatMoney(left, order.currency)} is left to refund.`);
  return adjust(order, {
    id,
    type: 'refund',
    amount: 0 - amount,
    description: request.reason || 'Refund.',
    lines,
  });
}

/** The credit that kept the amount within the total belongs to the goods that came dearer, and goes back with them. */
function costOfKept(order: Order): number {
  const { adjustments, lines } = order;
  const credit = -(adjustments.find(({ type }) => type === 'credit')?.amount ?? 0);
  const rises = adjustments.filter(({ amount }) => amount > 0);
  const shares = allocate(
    credit,
    rises.map(({ amount }) => amount),
  );
  const creditsKept = rises.map((rise, index) => {
    // A substitution names the substitute last.
    const line = lines.find(({ id }) => id === rise.lines?.at(-1)?.id);
    const share = shares[index] as number;
    return line?.returned ? scaleAmount(share, keptOf(line).quantity, (line.picked as Picked).quantity) : share;
  });
  return priceAgain(order, keptOf).total - sumOf(creditsKept, (share) => share);
}

function keptOf({ picked, returned = 0 }: OrderLine): Picked {
  const { quantity, weight } = picked as Picked;
  return { quantity: quantity - returned, weight: weight && scaleAmount(weight, quantity - returned, quantity) };
}
