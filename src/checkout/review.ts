import { type PricedContents, priceContents } from '../cart/contents.ts';
import type { WantedLine } from '../cart/read-lines.ts';
import { isEmail } from '../identity/shoppers.ts';
import { describePlace } from '../locations/place.ts';
import { error, type Failure, type Message } from '../messages.ts';
import { handlersForAgent } from '../payments/handlers.ts';
import { digest } from '../secrets.ts';
import type { Buyer } from '../shop/request-fields.ts';
import { handsOff } from '../shop/shop.ts';
import { enterStore, noStores, type StoreVisit, type Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { CAPABILITY } from '../ucp.ts';
import type { Checkout } from './checkout-store.ts';
import { addressOf, DESTINATION_PATH, deliversTo, METHOD_PATH, undeliverable } from './destination.ts';
import { openSlots } from './slot-holds.ts';
import type { Slot } from './slots.ts';

const SLOT_PATH = `${METHOD_PATH}.groups[0].selected_option_id`;

/** A checkout as the store would fill it now. Any error among its messages keeps it from being completed. */
export interface Review extends PricedContents {
  checkout: Checkout;
  /** With what the linked account fills in. */
  buyer: Buyer;
  address: Checkout['address'];
  /** Those with a place free. */
  slots: Slot[];
  slot: Slot | undefined;
  /** The highest age limit among the goods, or 0. */
  minimumAge: number;
  /** Stands for all that the buyer agrees to: goods, total, place and time. */
  quote: string;
}

export async function reviewCheckout(
  sql: Sql,
  outside: Visit,
  checkout: Checkout,
  wanted?: WantedLine[],
): Promise<Review | Failure> {
  const visit = enterStore(outside, checkout.context, checkout.place);
  if (!visit) return noStores();
  const { shop, shopper, place } = visit;
  const tip = shop.settings.checkout.tips ? (checkout.tip ?? 0) : 0;
  const { basket, codes, messages } = await priceContents(sql, visit, checkout, { wanted, tip });
  const slots = await openSlots(sql, visit, checkout);
  const slot = slots.find(({ id }) => id === checkout.slotId);
  const address = addressOf(visit, { place, address: checkout.address });
  const buyer = {
    first_name: checkout.buyer?.first_name || shopper?.firstName,
    last_name: checkout.buyer?.last_name || shopper?.lastName,
    email: checkout.buyer?.email?.trim() || shopper?.email,
    phone_number: checkout.buyer?.phone_number || shopper?.phone,
  };
  const goods = basket.lines.map(({ variant, quantity }) => [variant.id, quantity]);
  const review: Review = {
    checkout,
    visit,
    basket,
    codes,
    buyer,
    address,
    slots,
    slot,
    minimumAge: Math.max(0, ...basket.lines.map(({ variant }) => variant.item.minimumAge ?? 0)),
    quote: digest(JSON.stringify([goods, basket.bill.total, place.storeId, place.method, address, checkout.slotId])),
    messages: [...place.messages, ...messages.map(blockingIfShort)],
  };
  if (basket.lines.length === 0) {
    review.messages.push(error('line_items_required', 'Add something to buy.', 'recoverable', '$.line_items'));
  }
  for (const lack of [buyerLack(buyer), destinationLack(visit, address), slotLack(review)]) {
    if (lack) review.messages.push(lack);
  }
  return review;
}

/** A cart only warns of the minimum order. */
function blockingIfShort(message: Message): Message {
  const { code, content, path } = message;
  return code === 'minimum_order_not_met' ? error(code, content, 'recoverable', path) : message;
}

function buyerLack({ email }: Buyer): Message | undefined {
  if (email && isEmail(email)) return undefined;
  return email
    ? error('invalid_email', 'That is not an e-mail address.', 'recoverable', '$.buyer.email')
    : error('email_required', 'Give an e-mail address for the confirmation.', 'recoverable', '$.buyer.email');
}

function destinationLack(visit: StoreVisit, address: Review['address']): Message | undefined {
  const { place, store } = visit;
  if (place.method === 'pickup') {
    const content = `${store.name} no longer offers pickup. Choose another store.`;
    return store.pickup ? undefined : error('location_not_found', content, 'recoverable', DESTINATION_PATH);
  }
  if (!address?.street_address?.trim()) {
    const content = 'Give a delivery address, with its street and postal code.';
    return error('address_required', content, 'recoverable', `${METHOD_PATH}.destinations`);
  }
  return deliversTo(visit, store, address) ? undefined : undeliverable();
}

function slotLack({ visit: { store, place }, checkout, slots, slot }: Review): Message | undefined {
  if (slot) return undefined;
  if (slots.length === 0) {
    const content = `No time is free for ${describePlace(store, place.method)}. Choose another store or method.`;
    return error('no_slots_available', content, 'recoverable', DESTINATION_PATH);
  }
  const content = `That time is full, or is not offered for ${place.method}. Choose one of those listed.`;
  return checkout.slotId
    ? error('slot_unavailable', content, 'recoverable', SLOT_PATH)
    : error('slot_required', `Choose a ${place.method} time.`, 'recoverable', SLOT_PATH);
}

export function isAgeConfirmed({ checkout, minimumAge }: Review): boolean {
  return (checkout.confirmedAge ?? 0) >= minimumAge;
}

/**
 * The review's messages as an agent gets them: what it cannot supply becomes a hand-off. Agents read these aloud, so
 * they are worded as the next step.
 */
export function messagesForAgent(review: Review): Message[] {
  const { visit, minimumAge } = review;
  const { shop, capabilities } = visit;
  const isBeyondAgent = ({ type, path }: Message): boolean =>
    type === 'error' && !capabilities.has(CAPABILITY.fulfillment) && path?.startsWith('$.fulfillment') === true;
  const messages = review.messages.filter((message) => !isBeyondAgent(message));
  const handOff = (code: string, step: string): Message =>
    error(code, `Next, open the checkout link to ${step}.`, 'requires_buyer_input');
  if (handsOff(shop)) {
    return [...messages.filter(({ type }) => type !== 'error'), handOff('finish_on_web', 'finish the order')];
  }
  if (messages.length < review.messages.length)
    messages.push(handOff('fulfillment_required', 'choose a place and time'));
  if (handlersForAgent(visit).length === 0) messages.push(handOff('payment_required', 'choose how to pay'));
  if (!isAgeConfirmed(review)) {
    const step = `confirm that you are ${minimumAge} or older`;
    messages.push({ ...handOff('age_confirmation_required', step), severity: 'requires_buyer_review' });
  }
  return messages;
}
