import type { Cart } from '../../cart/cart-store.ts';
import type { Checkout } from '../../checkout/checkout-store.ts';
import { checkoutPath } from '../../checkout/checkout-view.ts';
import type { Review } from '../../checkout/review.ts';
import type { Message } from '../../messages.ts';

/*
 * The pages need no script, so each step ends where the next one's contents are settled: the place decides the times,
 * and the details decide the total. The last step changes nothing that it shows.
 */

export const STEPS = { place: 'Place', details: 'Details', pay: 'Pay' };

export type Step = keyof typeof STEPS;

/** The step at which the shopper can mend each of a review's errors. */
const MENDED_AT: Record<string, Step> = {
  address_required: 'place',
  address_undeliverable: 'place',
  location_not_found: 'place',
  no_slots_available: 'place',
  slot_required: 'details',
  slot_unavailable: 'details',
  email_required: 'details',
  invalid_email: 'details',
};

export function stepToMend({ type, code }: Message): Step | undefined {
  return type === 'error' ? MENDED_AT[code] : undefined;
}

export function firstOpenStep({ messages }: Review): Step {
  const open = messages.map(stepToMend);
  return (['place', 'details'] as const).find((step) => open.includes(step)) ?? 'pay';
}

export function stepPath(checkout: Checkout, step: Step): string {
  return step === 'pay' ? checkoutPath(checkout) : `${checkoutPath(checkout)}/${step}`;
}

export interface StepProps {
  review: Review;
  cart?: Cart;
  /** Whether the name, the e-mail address and the addresses may be shown. */
  showsDetails: boolean;
  /** What is to be said of the last request alone. */
  news?: Message[];
  /** A form that was refused, which is shown again as it was sent. */
  refused?: Refused;
}

export class Refused extends Error {
  readonly fields: Record<string, string>;
  /** By the name of the field. */
  readonly problems: Record<string, string>;

  constructor(fields: Record<string, string>, problems: Record<string, string>) {
    super('The form was refused.');
    this.fields = fields;
    this.problems = problems;
  }
}
