import Stripe from 'stripe';
import { UserError } from '../../errors.ts';
import { minorDigits } from '../../money.ts';
import type { ShopRecord } from '../../settings/shop-record.ts';
import type { PaymentHandler, Processor } from '../handler.ts';
import type { StripeOptions } from './options.ts';
import { StripePageProcessor } from './page-processor.ts';
import { StripeTokenProcessor } from './token-processor.ts';

/** Three calls must fit in the 20 seconds that a processor has. We repeat what fails ourselves. */
const TIMEOUT_MS = 5000;
const GOOGLE_PAY_VERSION = '2026-01-23';
const GOOGLE_PAY_SPEC = `https://pay.google.com/gp/p/ucp/${GOOGLE_PAY_VERSION}/`;
/** Stripe counts these in other units than ISO 4217 does, so an amount would be off a hundredfold. */
const OTHER_UNITS = new Set(['ISK', 'MGA', 'UGX']);

/** Cards on Stripe's page and, given a publishable key, Google Pay by tools. */
export function stripeHandlers(options: StripeOptions, { sandbox, currency }: ShopRecord): PaymentHandler[] {
  const { stripeSecretKey = '', stripePublishableKey, stripeApiUrl } = options;
  const mode = sandbox ? 'test' : 'live';
  const why = sandbox ? 'A sandbox must not charge real cards' : 'A real shop must not sell for test cards';
  if (!new RegExp(`^[sr]k_${mode}_`).test(stripeSecretKey)) {
    throw new UserError(`${why}, so its Stripe secret key must start with sk_${mode}_ or rk_${mode}_.`);
  }
  if (stripePublishableKey && !stripePublishableKey.startsWith(`pk_${mode}_`)) {
    throw new UserError(`The Stripe publishable key is shown to everyone, and must start with pk_${mode}_.`);
  }
  if (OTHER_UNITS.has(currency) || minorDigits(currency) > 2) {
    throw new UserError(`Stripe cannot charge every amount of ${currency} exactly, so this shop cannot use it.`);
  }
  const stripe = new Stripe(stripeSecretKey, {
    timeout: TIMEOUT_MS,
    maxNetworkRetries: 0,
    telemetry: false,
    ...(stripeApiUrl && addressOf(new URL(stripeApiUrl))),
  });
  const processor = new StripePageProcessor(stripe);
  const version = Stripe.API_VERSION.slice(0, 10);
  const card = { id: 'card', name: 'com.stripe.checkout', version, title: 'Card', instrumentTypes: [], processor };
  return stripePublishableKey ? [card, googlePay(options, new StripeTokenProcessor(stripe), sandbox)] : [card];
}

function addressOf({ hostname, port, protocol }: URL): { host: string; port: string; protocol: 'http' | 'https' } {
  const isPlain = protocol === 'http:';
  return { host: hostname, port: port || (isPlain ? '80' : '443'), protocol: isPlain ? 'http' : 'https' };
}

function googlePay(options: StripeOptions, processor: Processor, sandbox: boolean): PaymentHandler {
  const card = {
    type: 'CARD',
    parameters: {
      allowed_auth_methods: ['PAN_ONLY', 'CRYPTOGRAM_3DS'],
      allowed_card_networks: ['AMEX', 'DISCOVER', 'MASTERCARD', 'VISA'],
    },
    tokenization_specification: {
      type: 'PAYMENT_GATEWAY',
      parameters: {
        gateway: 'stripe',
        'stripe:version': '2018-10-31',
        'stripe:publishableKey': options.stripePublishableKey,
      },
    },
  };
  return {
    id: 'google_pay',
    name: 'com.google.pay',
    version: GOOGLE_PAY_VERSION,
    title: 'Google Pay',
    instrumentTypes: ['card'],
    processor,
    entry: ({ name, url }) => ({
      spec: GOOGLE_PAY_SPEC,
      schema: `${GOOGLE_PAY_SPEC}schemas/config.json`,
      config: {
        api_version: 2,
        api_version_minor: 0,
        environment: sandbox ? 'TEST' : 'PRODUCTION',
        merchant_info: {
          merchant_name: name,
          merchant_id: options.googlePayMerchantId,
          merchant_origin: new URL(url).host,
        },
        allowed_payment_methods: [card],
      },
    }),
  };
}
