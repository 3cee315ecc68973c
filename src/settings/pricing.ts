import { DateTime } from 'luxon';
import Type, { type Static } from 'typebox';
import { InvalidInput } from '../errors.ts';
import { entry, MoneyAmount, Name, Percent, section } from './fields.ts';

const Names = Type.Optional(Type.Array(Name, { minItems: 1, maxItems: 10_000 }));

export const TaxSettings = section({
  /** Whether shelf prices already hold the tax, as with VAT. */
  included: Type.Boolean({ default: false }),
  /** The class of a product whose file gives none. */
  default_class: Type.String({ default: 'default' }),
  rates: Type.Array(
    entry({ class: Name, percent: Percent, name: Type.String({ default: 'Tax', maxLength: 50 }), stores: Names }),
    { default: [], maxItems: 5000 },
  ),
});

const PROMOTION_FIELDS = {
  title: Name,
  /** A date, or a date and time; in the shop's time zone unless it has an offset. A bare end date is included. */
  starts: Type.Optional(Type.String()),
  ends: Type.Optional(Type.String()),
  stores: Names,
  members_only: Type.Optional(Type.Boolean()),
};

/** `buy` with `for` is "2 for $5"; `buy` with `get` is "buy one, get one". Items of one offer mix and match. */
const Offer = entry({
  ...PROMOTION_FIELDS,
  items: Type.Array(Name, { minItems: 1, maxItems: 10_000 }),
  buy: Type.Integer({ minimum: 1, maximum: 100 }),
  for: Type.Optional(MoneyAmount),
  get: Type.Optional(Type.Integer({ minimum: 1, maximum: 100 })),
  /** Of the ones that the shopper gets; 100 when left out. */
  percent_off: Type.Optional(Percent),
});

const DiscountCode = entry({
  code: Type.String({ pattern: String.raw`^\S+$`, maxLength: 50 }),
  ...PROMOTION_FIELDS,
  percent_off: Type.Optional(Percent),
  amount_off: Type.Optional(MoneyAmount),
  free_delivery: Type.Optional(Type.Boolean()),
  minimum: Type.Optional(MoneyAmount),
  max_uses: Type.Optional(Type.Integer({ minimum: 1 })),
  /** It then needs a linked account: anyone can make up an e-mail address. */
  max_uses_per_shopper: Type.Optional(Type.Integer({ minimum: 1 })),
  /** Two codes work together only if both say so. */
  combines: Type.Optional(Type.Boolean()),
});

export type Offer = Static<typeof Offer>;
export type DiscountCode = Static<typeof DiscountCode>;

export const Offers = Type.Array(Offer, { default: [], maxItems: 10_000 });
export const DiscountCodes = Type.Array(DiscountCode, { default: [], maxItems: 10_000 });

export const LoyaltySettings = section({
  name: Type.String({ default: 'Membership', minLength: 1, maxLength: 100 }),
  /** The claim in `context.eligibility`. By default, the public host reversed and `.loyalty`. */
  claim: Type.Optional(Type.String({ pattern: String.raw`^[a-z][a-z0-9]*(\.[a-z0-9][a-z0-9_]*)+$` })),
});

/** The first millisecond of a promotion, and the first after it. Not numbers where a date cannot be read. */
export function periodOf({ starts, ends }: Pick<Offer, 'starts' | 'ends'>, zone: string): [number, number] {
  const read = (text: string): DateTime =>
    DateTime.fromISO(/^\d{4}-\d\d-\d\d/.test(text) ? text.replace(' ', 'T') : '', { zone });
  const end = ends && read(ends).plus({ days: ends.length === 10 ? 1 : 0 });
  return [starts ? read(starts).toMillis() : -Infinity, end ? end.toMillis() : Infinity];
}

/** What a schema cannot say. */
export function checkPromotions(offers: Offer[], codes: DiscountCode[], zone: string): void {
  const checkPeriod = (promotion: Offer | DiscountCode, path: string): void => {
    const [start, end] = periodOf(promotion, zone);
    if (start < end) return;
    throw new InvalidInput(path, 'needs dates such as 2027-03-01 or 2027-03-01T08:00, and must start before it ends.');
  };
  offers.forEach((offer, index) => {
    const path = `$.offers[${index}]`;
    checkPeriod(offer, path);
    if ((offer.for === undefined) === (offer.get === undefined))
      throw new InvalidInput(path, 'needs either for or get.');
  });
  const seen = new Set<string>();
  codes.forEach((code, index) => {
    const path = `$.discount_codes[${index}]`;
    checkPeriod(code, path);
    if ([code.percent_off, code.amount_off, code.free_delivery].filter(Boolean).length !== 1) {
      throw new InvalidInput(path, 'needs one of percent_off, amount_off and free_delivery.');
    }
    if (seen.size === seen.add(code.code.toUpperCase()).size) throw new InvalidInput(`${path}.code`, 'is used twice.');
  });
}
