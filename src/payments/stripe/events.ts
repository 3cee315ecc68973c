import Stripe from 'stripe';

/** The checkout that a signed event is about, if any. Throws unless Stripe sent it within the last five minutes. */
export function checkoutOfEvent(body: Buffer, signature: string, secret: string): string | undefined {
  const { object } = Stripe.webhooks.constructEvent(body, signature, secret).data;
  return (object as { metadata?: Stripe.Metadata | null }).metadata?.checkout_id;
}
