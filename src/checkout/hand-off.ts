import { createHmac } from 'node:crypto';
import Type, { type Static } from 'typebox';
import { Conflict, NoSuchThing } from '../errors.ts';
import type { Total } from '../pricing/totals.ts';
import { sameSecret } from '../secrets.ts';
import { Name, WebUrl } from '../settings/fields.ts';
import { Amount } from '../shop/request-fields.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { endWithOrder } from './attempts.ts';
import { openCheckoutLink } from './checkout-link.ts';
import { type Checkout, findCheckout, lockCheckout, saveCheckout } from './checkout-store.ts';
import { snapshotOf } from './checkout-view.ts';
import type { HandOffContents } from './hand-off-contents.ts';
import { handOffView } from './hand-off-view.ts';
import type { Review } from './review.ts';
import { dropHold } from './slot-holds.ts';

/*
 * A `continue_url` stays ours and makes a new reference each time that it is opened, so the link lasts as long as the
 * cart, while what passes through the other site's addresses and logs is soon of no use.
 */

const REFERENCE_LIFETIME_S = 15 * 60;

export const OrderReport = Type.Object(
  {
    id: Type.With(Name, { description: 'Your id of the order.' }),
    permalink_url: Type.With(WebUrl, { description: 'Where the shopper sees it.' }),
    label: Type.Optional(Type.With(Name, { description: 'The number that the shopper knows it by.' })),
    total: Type.Optional(Type.With(Amount, { description: 'What the shopper agreed to pay, in minor units.' })),
  },
  { additionalProperties: false },
);

export type OrderReport = Static<typeof OrderReport>;

function referenceTo({ id, linkKey }: Checkout, until: number): string {
  const signed = `${id}.${until}`;
  return `${signed}.${createHmac('sha256', linkKey).update(signed).digest('base64url')}`;
}

async function follow(
  sql: Sql,
  reference: string,
  find: typeof findCheckout,
): Promise<{ checkout: Checkout; isFresh: boolean }> {
  const [id = '', until] = reference.split('.');
  const checkout = await find(sql, id);
  if (!checkout || !sameSecret(reference, referenceTo(checkout, Number(until)))) {
    throw new NoSuchThing('The reference is not one of ours, or its checkout is gone.');
  }
  return { checkout, isFresh: Date.now() < Number(until) * 1000 };
}

/** Where the shopper is sent, in a shop that hands off. */
export async function handOffUrl({ database }: Runtime, review: Review): Promise<string> {
  const { shop, now } = review.visit;
  const reference = referenceTo(review.checkout, Math.floor(now / 1000) + REFERENCE_LIFETIME_S);
  if (shop.extensions.handOff) {
    const contents = await handOffView(database.read, review);
    await database.write((tx) => noteHandedOff(tx, review));
    return new URL(await shop.extensions.handOff({ reference, contents })).href;
  }
  const url = new URL(shop.settings.checkout.external_url as string);
  url.searchParams.set('reference', reference);
  return url.href;
}

/** The order will stand for what was read, whatever the agent changes or the store runs out of afterwards. */
async function noteHandedOff(tx: Sql, review: Review): Promise<void> {
  const checkout = await lockCheckout(tx, review.checkout.id);
  if (checkout && !checkout.order) await saveCheckout(tx, { ...checkout, handedOff: snapshotOf(review) });
}

export async function readHandOff(runtime: Runtime, reference: string): Promise<HandOffContents> {
  const { database } = runtime;
  const { checkout, isFresh } = await follow(database.read, reference, findCheckout);
  if (checkout.order) throw new Conflict(`The checkout has become the order ${checkout.order.id} already.`);
  if (!isFresh) throw new Conflict("The reference has expired. Opening the agent's link again makes a new one.");
  const review = (await openCheckoutLink(runtime, { id: checkout.id, key: checkout.linkKey }))?.review;
  if (!review) throw new Conflict('The checkout was canceled, has expired or is being paid for.');
  await database.write((tx) => noteHandedOff(tx, review));
  return handOffView(database.read, review);
}

/**
 * The order exists whatever has become of the reference or the checkout meanwhile, and an agent that was not told so
 * would order again. So neither expiry nor canceling refuses a report.
 */
export function reportOrder({ database }: Runtime, reference: string, report: OrderReport): Promise<Checkout> {
  const { total, ...order } = report;
  return database.write(async (tx) => {
    const { checkout } = await follow(tx, reference, lockCheckout);
    if (checkout.order?.id === order.id) return checkout;
    if (checkout.order) throw new Conflict(`The checkout has become another order, ${checkout.order.id}.`);
    if (checkout.attempt) throw new Conflict("The checkout is being paid for on the shop's built-in page.");
    const { handedOff } = checkout;
    if (!handedOff) throw new Conflict('The checkout has not been read. Get it by its reference first.');
    await dropHold(tx, checkout);
    const frozen = { ...handedOff, totals: endingIn(handedOff.totals as Total[], total) };
    Object.assign(checkout, { frozen, handedOff: undefined, isCanceled: undefined, setback: undefined });
    await endWithOrder(tx, checkout, order);
    await saveCheckout(tx, checkout);
    return checkout;
  });
}

/** UCP's totals must add up, so the difference from ours is an entry of its own. */
function endingIn(totals: Total[], total: number | undefined): Total[] {
  const ours = (totals.at(-1) as Total).amount;
  if (total === undefined || total === ours) return totals;
  return [
    ...totals.slice(0, -1),
    { type: 'adjustment', display_text: 'Changes at checkout', amount: total - ours },
    { type: 'total', display_text: 'Total', amount: total },
  ];
}
