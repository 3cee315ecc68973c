import Type, { type Static } from 'typebox';
import { UNITS } from '../catalog/measure.ts';
import type { Variant } from '../catalog/product.ts';
import { optionalText, unused } from '../shop/request-fields.ts';

export const MAX_LINES = 500;

const AssertedUnit = Type.Object(
  {
    unit: Type.String({ maxLength: 50 }),
    scale: Type.Optional(Type.Integer({ minimum: 0, maximum: 15 })),
    display_text: unused('string'),
    increment: unused('integer'),
  },
  { description: "Only for loose weight: the variant's own quantity_unit." },
);

export const LineRequest = Type.Object({
  id: optionalText(255, 'The id of an existing line.'),
  parent_id: unused('string'),
  item: Type.Object({
    id: Type.String({ maxLength: 255, description: 'A variant id from the catalog.' }),
    quantity_unit: Type.Optional(AssertedUnit),
  }),
  quantity: Type.Integer({
    minimum: 1,
    maximum: Number.MAX_SAFE_INTEGER,
    description: 'Pieces or packs. For a variant with a quantity_unit, steps of it: 150 at scale 2 is 1.50.',
  }),
});

export type LineRequest = Static<typeof LineRequest>;

/** "3", or "1.5 lb". */
export function describeQuantity({ quantityUnit, stepsPerUnit }: Variant, quantity: number): string {
  return quantityUnit ? `${quantity / stepsPerUnit} ${quantityUnit.display_text}` : String(quantity);
}

/** The request's quantity in the variant's own steps, or nothing where its unit cannot be converted. */
export function quantityInOwnUnit(variant: Variant, { item, quantity }: LineRequest): number | undefined {
  const own = variant.quantityUnit ?? { unit: UNITS.ct.code, scale: 0 };
  const { unit, scale = 0 } = item.quantity_unit ?? own;
  if (unit === own.unit && scale === own.scale) return quantity;
  const from = Object.values(UNITS).find(({ code }) => code === unit);
  if (!variant.quantityUnit || !variant.item.soldBy || from?.dimension !== 'mass') return undefined;
  const units = ((quantity / 10 ** scale) * from.size) / UNITS[variant.item.soldBy].size;
  return Math.max(1, Math.round(units * variant.stepsPerUnit));
}
