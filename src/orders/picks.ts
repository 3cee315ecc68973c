import Type, { type Static } from 'typebox';
import { MAX_LINES } from '../cart/line-request.ts';
import { STOCK_SCALE } from '../catalog/product.ts';
import { Conflict, InvalidInput } from '../errors.ts';
import { Id } from '../shop/request-fields.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { Order, OrderLine, Picked } from './order.ts';
import { orderLineOf } from './order-line.ts';
import { objectionTo } from './substitutes.ts';

/** More than this many times the estimate is a slip, such as grams for kilograms. */
const PLAUSIBLE_FACTOR = 5;

const AMOUNT_FIELDS = {
  quantity: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 1e7, description: 'As ordered by default; 0 if there was none.' }),
  ),
  weight: Type.Optional(
    Type.Number({ minimum: 0, maximum: 1e4, description: "What all of it weighed, in the line's weight_unit." }),
  ),
};

const Substitute = Type.Object(
  { item_id: Id, ...AMOUNT_FIELDS },
  { additionalProperties: false, description: 'What was picked in place of what is missing.' },
);

const LinePick = Type.Object(
  { id: Id, ...AMOUNT_FIELDS, substitute: Type.Optional(Substitute) },
  { additionalProperties: false },
);

export const Picks = Type.Array(LinePick, { minItems: 1, maxItems: MAX_LINES });

type LinePick = Static<typeof LinePick>;

/** Records what the picker found. A line's pick replaces its earlier one, and that one's substitute. */
export function recordPicks(order: Order, picks: LinePick[], visit: StoreVisit | undefined): void {
  picks.forEach((pick, index) => {
    const path = `$.lines[${index}]`;
    const line = order.lines.find(({ id, substituteFor }) => id === pick.id && !substituteFor);
    if (!line) throw new InvalidInput(`${path}.id`, 'is not a line that was ordered.');
    const ordered = line.goods.quantity;
    line.picked = readAmount(line, pick, pick.substitute ? 0 : ordered, path);
    const most = line.item.quantity_unit ? ordered * PLAUSIBLE_FACTOR : ordered;
    if (line.picked.quantity > most) throw new InvalidInput(path, `is more than was ordered of ${line.item.title}.`);
    order.lines = order.lines.filter(({ substituteFor }) => substituteFor !== line.id);
    if (pick.substitute) order.lines.push(substituteLine(order, line, pick.substitute, visit, `${path}.substitute`));
  });
}

function readAmount(line: OrderLine, given: Omit<LinePick, 'id'>, usual: number, path: string): Picked {
  const { quantity = usual, weight } = given;
  if (weight === undefined) return { quantity };
  if (!line.soldBy) throw new InvalidInput(`${path}.weight`, `does not apply: ${line.item.title} is not weighed.`);
  if (line.item.quantity_unit) return { quantity: Math.round(weight * line.goods.stepsPerUnit) };
  const thousandths = Math.round(weight * STOCK_SCALE);
  const estimate = quantity * line.stock.perStep;
  if (thousandths > estimate * PLAUSIBLE_FACTOR || (thousandths === 0 && quantity > 0)) {
    const expected = `${estimate / STOCK_SCALE} ${line.soldBy}`;
    throw new InvalidInput(`${path}.weight`, `is too far from the ${expected} expected for ${line.item.title}.`);
  }
  return quantity === 0 ? { quantity } : { quantity, weight: thousandths };
}

function substituteLine(
  order: Order,
  line: OrderLine,
  given: Static<typeof Substitute>,
  visit: StoreVisit | undefined,
  path: string,
): OrderLine {
  const { item } = line;
  const missing = line.goods.quantity - (line.picked as Picked).quantity;
  if (missing <= 0) throw new InvalidInput(path, `is not needed: all of ${item.title} was picked.`);
  const variant = visit?.shop.catalog.range.variant(given.item_id);
  if (!visit || !variant) throw new InvalidInput(`${path}.item_id`, 'is not in the catalog.');
  const objection = objectionTo(order, line, variant);
  if (objection) throw new Conflict(objection);
  const price = visit.till.price(variant);
  const substitute = orderLineOf(visit, { id: `${line.id}_substitute`, variant, quantity: 0, price });
  const isCountedAlike = variant.quantityUnit?.unit === item.quantity_unit?.unit;
  const picked = readAmount(substitute, given, isCountedAlike ? missing : 0, path);
  if (picked.quantity === 0) throw new InvalidInput(path, `needs a ${variant.quantityUnit ? 'weight' : 'quantity'}.`);
  // Twelve cans may stand for a twelve-pack, and a bag for one apple. Far more goods for far more money is a slip.
  const [units, orderedUnits] = [picked.quantity / variant.stepsPerUnit, line.goods.quantity / line.goods.stepsPerUnit];
  if (units > orderedUnits * PLAUSIBLE_FACTOR && units * price.amount > orderedUnits * item.price * PLAUSIBLE_FACTOR) {
    throw new InvalidInput(path, `is far more than was ordered of ${item.title}.`);
  }
  return { ...substitute, substituteFor: line.id, picked };
}
