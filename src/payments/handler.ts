/** A way to pay, as UCP lists it in the shop's profile and in each checkout. */
export interface PaymentHandler {
  /** What an instrument's `handler_id` names. Orders store it, so it must not change. */
  id: string;
  /** The reverse-domain name of the handler's specification, such as `com.google.pay`. */
  name: string;
  version: string;
  /** As a shopper reads it. */
  title: string;
  /** The instrument types that agents may send. With none, the handler is for the checkout page, by `openPage`. */
  instrumentTypes: string[];
  /** Further members of the profile's entry: `spec`, `schema`, `config`. They are public. */
  entry?(shop: { name: string; url: string }): object;
  /** Left out where the shopper pays the staff. */
  processor?: Processor;
}

export interface Charge {
  /** New for each attempt. Pass it to the processor as the idempotency key. */
  key: string;
  /** In minor units. */
  amount: number;
  currency: string;
  checkoutId: string;
  description: string;
}

export type Verdict =
  /** `reference` replaces the earlier one, where the processor names the payment anew. */
  | { status: 'authorised'; reference?: string }
  /** Final: the payment can no longer be authorised. `reason` is shown to the shopper. */
  | { status: 'declined'; reason: string; needsBuyer?: boolean }
  | { status: 'pending' };

/**
 * Moves the money. A payment is opened, and its reference stored, before anything can be charged, so that `check` can
 * always find out what became of it. Each method throws when the outcome is not known, and within 20 seconds.
 */
export interface Processor {
  /** Paying by an agent's credential. `open` moves no money, and gives the reference. */
  direct?: {
    open(charge: Charge): Promise<string>;
    authorise(reference: string, credential: unknown, charge: Charge): Promise<Verdict>;
  };
  /** Paying on the processor's own page, which sends the shopper back to one of the two URLs. */
  openPage?(charge: Charge, urls: { paid: string; abandoned: string }): Promise<{ reference: string; url: string }>;
  /** With `giveUp`, a payment that is not authorised yet must be canceled, so that it never will be. */
  check(reference: string, options: { giveUp: boolean }): Promise<Verdict>;
  /** These three are repeated, with the same key, until they succeed. `lapsed`: nothing was or can be captured. */
  capture(reference: string, amount: number, key: string): Promise<void> | Promise<'lapsed' | undefined>;
  cancel(reference: string, key: string): Promise<void>;
  refund(reference: string, amount: number, key: string): Promise<void>;
}
