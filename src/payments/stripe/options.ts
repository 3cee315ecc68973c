export interface StripeOptions {
  /** Turns on cards, on Stripe's own page. */
  stripeSecretKey?: string;
  /** Turns on Google Pay for agents as well. */
  stripePublishableKey?: string;
  stripeWebhookSecret?: string;
  /** For a stand-in of Stripe's API. */
  stripeApiUrl?: string;
  /** From Google's Pay and Wallet Console. Google needs it for real payments. */
  googlePayMerchantId?: string;
}
