import { lineViews } from '../cart/cart-view.ts';
import { discountsView } from '../cart/discounts.ts';
import { loyaltyView } from '../cart/loyalty.ts';
import { type Message, unlessEmpty, warning } from '../messages.ts';
import { handlerRegistry, handlersForAgent } from '../payments/handlers.ts';
import { totalsOf } from '../pricing/totals.ts';
import { policyLinks } from '../shop/shop.ts';
import { isoTime } from '../time.ts';
import { ALL_CAPABILITIES, CAPABILITY } from '../ucp.ts';
import { type Checkout, isEditable } from './checkout-store.ts';
import { consentView } from './consent.ts';
import { fulfillmentView } from './fulfillment-view.ts';
import { messagesForAgent, type Review } from './review.ts';
import type { Standing } from './standing.ts';
import { wishesOf } from './wishes.ts';

export type CheckoutStatus =
  'incomplete' | 'requires_escalation' | 'ready_for_complete' | 'complete_in_progress' | 'completed' | 'canceled';

export function checkoutPath({ id, linkKey }: Pick<Checkout, 'id' | 'linkKey'>): string {
  return `/checkout/${id}/${linkKey}`;
}

/** What the checkout holds, with every extension, since a frozen one may be read by any agent of the shopper's. */
function contentsView(review: Review): Record<string, unknown> {
  const { checkout, basket, buyer } = review;
  const visit = { ...review.visit, capabilities: ALL_CAPABILITIES };
  const { shop } = visit;
  const wishOf = wishesOf(checkout);
  return {
    line_items: lineViews(shop, basket).map((line) => Object.assign(line, wishOf(line.item.id))),
    buyer: { ...buyer, consent: consentView(shop, checkout.consent) },
    context: checkout.context,
    currency: shop.currency,
    totals: totalsOf(basket.bill, basket.terms, shop.currency),
    fulfillment: fulfillmentView(review),
    discounts: discountsView(visit, checkout.codes, basket),
    loyalty: loyaltyView(visit),
    tip: basket.terms.tip || undefined,
    notes: checkout.notes,
  };
}

/** What the checkout shows now, with only the slot that was chosen. */
export function snapshotOf(review: Review): Record<string, unknown> {
  return contentsView({ ...review, slots: review.slot ? [review.slot] : [] });
}

/** From now on the checkout shows what it shows now. */
export function freeze(review: Review): void {
  review.checkout.frozen = snapshotOf(review);
}

function statusOf(checkout: Checkout, now: number, messages: Message[]): CheckoutStatus {
  if (checkout.order) return 'completed';
  if (checkout.attempt) return 'complete_in_progress';
  if (!isEditable(checkout, now)) return 'canceled';
  if (messages.some(({ severity }) => severity?.startsWith('requires_buyer'))) return 'requires_escalation';
  return messages.some(({ type }) => type === 'error') ? 'incomplete' : 'ready_for_complete';
}

export function checkoutView({ checkout, visit, review, messages: ofCall }: Standing): { status: CheckoutStatus } {
  const { shop, now, capabilities } = visit;
  const { setback } = checkout;
  const messages = review && isEditable(checkout, now) ? [...ofCall, ...messagesForAgent(review)] : ofCall;
  if (setback && !messages.some(({ code }) => code === setback.code)) {
    messages.push(warning(setback.code, setback.content));
  }
  const status = statusOf(checkout, now, messages);
  const isFinal = status === 'completed' || status === 'canceled';
  const contents = checkout.frozen ?? contentsView(review as Review);
  const ifActive = (capability: string, value: unknown): unknown => (capabilities.has(capability) ? value : undefined);
  const view = {
    ucp: { payment_handlers: handlerRegistry(shop, handlersForAgent(visit)) },
    id: checkout.id,
    status,
    messages: unlessEmpty(messages),
    order: checkout.order,
    continue_url: isFinal ? undefined : shop.url + checkoutPath(checkout),
    line_items: contents.line_items,
    buyer: capabilities.has(CAPABILITY.buyerConsent)
      ? contents.buyer
      : { ...(contents.buyer as object), consent: undefined },
    context: contents.context,
    currency: contents.currency,
    totals: contents.totals,
    tip: contents.tip,
    notes: contents.notes,
    fulfillment: ifActive(CAPABILITY.fulfillment, contents.fulfillment),
    discounts: ifActive(CAPABILITY.discount, contents.discounts),
    loyalty: ifActive(CAPABILITY.loyalty, contents.loyalty),
    links: policyLinks(shop),
    expires_at: isFinal ? undefined : isoTime(checkout.expiresAt),
  };
  return view;
}
