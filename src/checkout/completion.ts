import { error, type Message } from '../messages.ts';
import { formatMoney } from '../money.ts';
import type { PaymentHandler } from '../payments/handler.ts';
import { handlersForAgent, handlersForPage } from '../payments/handlers.ts';
import type { CompleteRequest } from './checkout-request.ts';
import { isAgeConfirmed, messagesForAgent, type Review } from './review.ts';

/** The buyer's word to place the order. */
export interface Completion {
  /** Left out where the request does not name exactly one instrument. */
  handlerId?: string;
  instrumentType?: string;
  /** Passed to the processor, and never stored, logged or echoed. */
  credential?: unknown;
  /** The buyer's last word on what they consent to. */
  consent?: NonNullable<CompleteRequest['buyer']>['consent'];
  /** Set when the word comes from the checkout page: the quote that it showed, and where the processor returns to. */
  page?: { quote: string; urls: { paid: string; abandoned: string } };
}

export function completionOf({ payment: { instruments = [] }, buyer }: CompleteRequest): Completion {
  const [only, another] = instruments.length === 1 ? instruments : instruments.filter(({ selected }) => selected);
  if (!only || another) return {};
  return {
    handlerId: only.handler_id,
    instrumentType: only.type,
    credential: only.credential,
    consent: buyer?.consent,
  };
}

/** The handler to pay with, or what is to be said, beyond the review's own errors, of why the order is not placed. */
export function chooseHandler(review: Review, completion: Completion): PaymentHandler | Message[] {
  const { checkout, visit, basket, quote, minimumAge } = review;
  const { page, handlerId, instrumentType = '' } = completion;
  if ((page ? review.messages : messagesForAgent(review)).some(({ type }) => type === 'error')) return [];
  if (!isAgeConfirmed(review)) {
    return [error('age_confirmation_required', `Confirm that you are ${minimumAge} or older.`, 'recoverable')];
  }
  if (quote !== (page ? page.quote : checkout.agentQuote)) {
    const total = formatMoney(basket.bill.total, visit.shop.currency);
    const content = `The order has changed, and its total is now ${total}. Check it, then place it again.`;
    return [error('checkout_changed', content, 'recoverable', '$.totals')];
  }
  const offered = page ? handlersForPage(visit.shop) : handlersForAgent(visit);
  const handler = offered.find(({ id }) => id === handlerId);
  if (handler && (page || handler.instrumentTypes.includes(instrumentType))) return handler;
  const choices = offered.map(({ id, instrumentTypes }) => `handler_id "${id}" with type "${instrumentTypes[0]}"`);
  const content = page ? 'Choose how to pay.' : `Send exactly one instrument: ${choices.join(', or ')}.`;
  return [error('payment_failed', content, 'recoverable', '$.payment.instruments')];
}
