import { loginsOf } from '../accounts/external-logins.ts';
import { lineViews } from '../cart/cart-view.ts';
import { totalsOf } from '../pricing/totals.ts';
import type { Sql } from '../storage/database.ts';
import { isoTime } from '../time.ts';
import type { HandOffContents } from './hand-off-contents.ts';
import type { Review } from './review.ts';
import { wishesOf } from './wishes.ts';

export async function handOffView(sql: Sql, review: Review): Promise<HandOffContents> {
  const { checkout, visit, basket, buyer, slot, messages } = review;
  const { shop, store, place, shopper } = visit;
  const wishOf = wishesOf(checkout);
  const { id: _, ...address } = review.address ?? { postal_code: place.postalCode };
  return {
    checkout_id: checkout.id,
    store: { id: store.id, name: store.name },
    method: place.method,
    address: place.method === 'delivery' ? address : undefined,
    slot: slot && { start: isoTime(slot.start), end: isoTime(slot.end) },
    shopper: shopper && {
      id: shopper.id,
      logins: await loginsOf(sql, shopper.id),
      is_member: shopper.isMember,
      member_number: shopper.memberNumber,
    },
    buyer,
    line_items: lineViews(shop, basket).map((line, index) => {
      const item = basket.lines[index]?.variant.item;
      return { ...line, ...wishOf(line.item.id), gtin: item?.gtin, minimum_age: item?.minimumAge };
    }),
    discount_codes: checkout.codes ?? [],
    notes: checkout.notes,
    consent: checkout.consent,
    currency: shop.currency,
    totals: totalsOf(basket.bill, basket.terms, shop.currency),
    warnings: messages.filter(({ type }) => type === 'warning').map(({ code, content }) => ({ code, content })),
  };
}
