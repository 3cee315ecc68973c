import { type CheckoutLine, MAX_NOTE_LENGTH, MAX_TIP } from '../../checkout/checkout-request.ts';
import type { Checkout } from '../../checkout/checkout-store.ts';
import { CONSENT_PREFIX, readConsent } from '../../checkout/consent.ts';
import { readWishes } from '../../checkout/wishes.ts';
import { isEmail } from '../../identity/shoppers.ts';
import type { Place } from '../../locations/place.ts';
import { formatMoney, minorDigits, toMinorUnits } from '../../money.ts';
import type { Substitution } from '../../orders/order.ts';
import type { Buyer } from '../../shop/request-fields.ts';
import type { Visit } from '../../shop/visit.ts';
import { FormText } from './form-text.ts';
import { Refused } from './steps.ts';

export const BUYER_LENGTHS = { first_name: 200, last_name: 200, email: 254, phone_number: 40 };
const MAX_CODE_LENGTH = 100;
const MAX_CODES = 10;
const SPECIFIC = 'item:';

/** Says whose times a form showed. */
export function timetableOf({ storeId, method }: Place): string {
  return `${method} ${storeId}`;
}

/** Each day's times are a group of their own: the keyboard cannot enter a group whose chosen button is hidden. */
export function slotField({ day }: Record<string, string>): string {
  return `slot:${day}`;
}

export function substitutionValue({ type, item_id }: Substitution): string {
  return type === 'specific' ? SPECIFIC + item_id : type;
}

function substitutionOf(value: string | undefined): CheckoutLine['substitution'] {
  if (value?.startsWith(SPECIFIC)) return { type: 'specific', item_id: value.slice(SPECIFIC.length) };
  return value === 'refund' || value === 'best_match' ? { type: value } : undefined;
}

/** Takes all of the form, or throws `Refused`. */
export function applyDetails(
  checkout: Checkout,
  visit: Visit,
  fields: Record<string, string>,
  showsDetails: boolean,
): void {
  const { shop } = visit;
  const form = new FormText(fields);
  const slotId = form.read(slotField(fields), 255);
  if (fields.timetable !== timetableOf(checkout.place)) {
    form.problems.slot = 'The place has changed since this page was opened. Check it, and choose a time again.';
    fields = { ...fields, day: '' };
  } else if (!slotId) form.problems.slot = `Choose a ${checkout.place.method} time.`;
  const buyer = readBuyer(form, showsDetails ? undefined : checkout.buyer, visit);
  const wishes = checkout.lines.map(({ itemId }) => ({
    item: { id: itemId },
    substitution: substitutionOf(fields[`substitution:${itemId}`]),
    // A line that the agent has added meanwhile was not on the form.
    note: `note:${itemId}` in fields ? form.read(`note:${itemId}`, MAX_NOTE_LENGTH) : undefined,
  }));
  const notes = form.read('notes', MAX_NOTE_LENGTH) || undefined;
  const tip = readTip(form, shop.currency);
  const codes = form.read('codes', MAX_CODES * MAX_CODE_LENGTH).match(/\S+/g) ?? undefined;
  if (codes && (codes.length > MAX_CODES || codes.some((code) => code.length > MAX_CODE_LENGTH))) {
    form.problems.codes = `Give up to ${MAX_CODES} codes of up to ${MAX_CODE_LENGTH} characters each.`;
  }
  if (!form.isSound) throw new Refused(fields, form.problems);

  // A box that was never ticked is the shop's default, and no answer of the shopper's.
  const answers = shop.settings.checkout.consents.map((purpose) => [
    CONSENT_PREFIX + purpose,
    { granted: `consent:${purpose}` in fields, source: 'business' },
  ]);
  const consent = readConsent(shop, Object.fromEntries(answers), checkout.consent);
  Object.assign(checkout, { slotId, buyer, notes, tip, codes, consent });
  readWishes(shop, checkout, wishes);
}

/** A blank field keeps what `hidden` holds, which the form could not show. */
function readBuyer(form: FormText, hidden: Buyer | undefined, { shopper }: Visit): Buyer {
  const typed = Object.entries(BUYER_LENGTHS).map(([name, length]) => [name, form.read(name, length)]);
  const buyer: Buyer = { ...hidden, ...Object.fromEntries(typed.filter(([, text]) => text)) };
  if (!isEmail(buyer.email?.trim() || shopper?.email || '')) {
    form.problems.email = 'Give an e-mail address for the confirmation, such as name@example.com.';
  }
  return buyer;
}

/** An amount that was typed wins over one that was chosen. */
function readTip(form: FormText, currency: string): number {
  const [typed, chosen] = [form.read('other_tip', 20), form.read('tip', 20)];
  const digits = minorDigits(currency);
  // A comma before three digits may separate thousands, so it is never taken for a decimal one.
  const [, number] = /^\p{Sc}?\s*(\d*(?:\.\d+|,\d\d?)|\d+)\s*\p{Sc}?$/u.exec(typed) ?? [];
  const [whole, decimals = ''] = number?.split(/[.,]/) ?? [];
  const typedTip = number && decimals.length <= digits ? toMinorUnits(Number(`${whole}.${decimals}`), currency) : NaN;
  const tip = typed ? typedTip : /^\d*$/.test(chosen) ? Number(chosen) : NaN;
  if (!(tip <= MAX_TIP)) {
    const example = (3).toFixed(digits);
    form.problems.other_tip = `Give the tip as an amount such as ${example}, up to ${formatMoney(MAX_TIP, currency)}.`;
  }
  return tip;
}
