import Stripe from 'stripe';
import type { Charge, Processor, Verdict } from '../handler.ts';

export const PENDING: Verdict = { status: 'pending' };
export const NOT_FINISHED: Verdict = {
  status: 'declined',
  reason: 'The payment was not finished. Nothing was charged.',
};

/** What both ways to pay share: each ends in a PaymentIntent that is captured later. */
export abstract class StripeProcessor implements Processor {
  protected readonly stripe: Stripe;

  constructor(stripe: Stripe) {
    this.stripe = stripe;
  }

  protected abstract look(reference: string): Promise<Verdict>;
  protected abstract stop(reference: string): Promise<unknown>;

  async check(reference: string, { giveUp }: { giveUp: boolean }): Promise<Verdict> {
    const verdict = await this.look(reference);
    if (verdict.status !== 'pending' || !giveUp) return verdict;
    try {
      await this.stop(reference);
      return NOT_FINISHED;
    } catch (thrown) {
      // It has moved on since we looked.
      if (thrown instanceof Stripe.errors.StripeInvalidRequestError) return this.look(reference);
      throw thrown;
    }
  }

  // Stripe may forget an idempotency key after a day, and until then repeats even a failure. So these three look first.

  async capture(reference: string, amount: number): Promise<'lapsed' | undefined> {
    const { status } = await this.stripe.paymentIntents.retrieve(reference);
    if (status === 'canceled') return 'lapsed';
    if (status !== 'succeeded') await this.stripe.paymentIntents.capture(reference, { amount_to_capture: amount });
    return undefined;
  }

  async cancel(reference: string): Promise<void> {
    const { status } = await this.stripe.paymentIntents.retrieve(reference);
    if (status !== 'canceled') await this.stripe.paymentIntents.cancel(reference);
  }

  async refund(reference: string, amount: number, key: string): Promise<void> {
    for await (const { metadata } of this.stripe.refunds.list({ payment_intent: reference, limit: 100 })) {
      if (metadata?.key === key) return;
    }
    await this.stripe.refunds.create({ payment_intent: reference, amount, metadata: { key } }, { idempotencyKey: key });
  }
}

export function intentFields({ description, checkoutId }: Charge): {
  capture_method: 'manual';
  description: string;
  metadata: Record<string, string>;
} {
  return { capture_method: 'manual', description, metadata: { checkout_id: checkoutId } };
}

export function verdictOf({ id, status }: Stripe.PaymentIntent): Verdict {
  if (status === 'requires_capture' || status === 'succeeded') return { status: 'authorised', reference: id };
  return status === 'canceled' ? NOT_FINISHED : PENDING;
}
