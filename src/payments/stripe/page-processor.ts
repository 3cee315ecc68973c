import type Stripe from 'stripe';
import type { Charge, Verdict } from '../handler.ts';
import { intentFields, NOT_FINISHED, PENDING, StripeProcessor, verdictOf } from './intents.ts';

/** Longer than we wait, and than Stripe's least of 30 minutes. It only matters if no node is alive. */
const SESSION_LIFETIME_S = 3600;

/** Stripe's hosted page. The reference is a Checkout Session's id until the shopper has paid. */
export class StripePageProcessor extends StripeProcessor {
  async openPage(
    charge: Charge,
    urls: { paid: string; abandoned: string },
  ): Promise<{ reference: string; url: string }> {
    const { amount, currency, description, checkoutId, key } = charge;
    const price_data = { currency: currency.toLowerCase(), unit_amount: amount, product_data: { name: description } };
    const session = await this.stripe.checkout.sessions.create(
      {
        mode: 'payment',
        line_items: [{ quantity: 1, price_data }],
        allowed_payment_method_types: ['card'],
        // The shopper is to pay the total that they saw, in the currency that they saw.
        adaptive_pricing: { enabled: false },
        payment_intent_data: intentFields(charge),
        metadata: { checkout_id: checkoutId },
        expires_at: Math.floor(Date.now() / 1000) + SESSION_LIFETIME_S,
        success_url: urls.paid,
        cancel_url: urls.abandoned,
      },
      { idempotencyKey: key },
    );
    return { reference: session.id, url: session.url as string };
  }

  protected async look(reference: string): Promise<Verdict> {
    const session = await this.stripe.checkout.sessions.retrieve(reference, { expand: ['payment_intent'] });
    if (session.status === 'complete') return verdictOf(session.payment_intent as Stripe.PaymentIntent);
    return session.status === 'expired' ? NOT_FINISHED : PENDING;
  }

  protected stop(reference: string): Promise<unknown> {
    return this.stripe.checkout.sessions.expire(reference);
  }
}
