import Stripe from 'stripe';
import type { Charge, Verdict } from '../handler.ts';
import { intentFields, StripeProcessor, verdictOf } from './intents.ts';

/** A bank may take a while over an authorisation. */
const CONFIRM_TIMEOUT_MS = 14_000;

const BAD_TOKEN: Verdict = { status: 'declined', reason: 'The Google Pay token is not valid, or was used before.' };

/** Google Pay through Stripe. The reference is a PaymentIntent's id. */
export class StripeTokenProcessor extends StripeProcessor {
  readonly direct = this;

  async open(charge: Charge): Promise<string> {
    const { amount, currency, key } = charge;
    const intent = await this.stripe.paymentIntents.create(
      { amount, currency: currency.toLowerCase(), allowed_payment_method_types: ['card'], ...intentFields(charge) },
      { idempotencyKey: key },
    );
    return intent.id;
  }

  async authorise(reference: string, credential: unknown, { key }: Charge): Promise<Verdict> {
    const token = stripeTokenOf(credential);
    if (!token) return BAD_TOKEN;
    let method: Stripe.PaymentMethod | undefined;
    try {
      method = await this.stripe.paymentMethods.create(
        { type: 'card', card: { token } },
        { idempotencyKey: `${key}-method` },
      );
      const intent = await this.stripe.paymentIntents.confirm(
        reference,
        { payment_method: method.id, error_on_requires_action: true },
        { idempotencyKey: `${key}-confirm`, timeout: CONFIRM_TIMEOUT_MS },
      );
      return verdictOf(intent);
    } catch (thrown) {
      if (thrown instanceof Stripe.errors.StripeCardError) return declineOf(thrown);
      if (!method && thrown instanceof Stripe.errors.StripeInvalidRequestError) return BAD_TOKEN;
      throw thrown;
    }
  }

  protected async look(reference: string): Promise<Verdict> {
    return verdictOf(await this.stripe.paymentIntents.retrieve(reference));
  }

  protected stop(reference: string): Promise<unknown> {
    return this.stripe.paymentIntents.cancel(reference);
  }
}

/** Stripe writes a card error's message for the shopper. */
function declineOf({ code, message }: Stripe.errors.StripeCardError): Verdict {
  if (code !== 'authentication_required') return { status: 'declined', reason: message };
  const reason = 'Next, open the checkout link to confirm the payment with your bank.';
  return { status: 'declined', reason, needsBuyer: true };
}

/** For the gateway "stripe", Google Pay's token is the JSON text of one of Stripe's single-use tokens. */
function stripeTokenOf(credential: unknown): string | undefined {
  try {
    const { id } = JSON.parse((credential as { token: string }).token);
    return /^tok_\w{1,200}$/.test(id) ? id : undefined;
  } catch {
    return undefined;
  }
}
