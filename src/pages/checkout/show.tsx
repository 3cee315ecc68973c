import type { FastifyReply } from 'fastify';
import type { JSX } from 'preact';
import { cartPath } from '../../cart/cart-view.ts';
import type { LinkedCheckout } from '../../checkout/checkout-link.ts';
import { handOffUrl } from '../../checkout/hand-off.ts';
import type { Runtime } from '../../shop/runtime.ts';
import { handsOff } from '../../shop/shop.ts';
import { PlainPage, redirect, sendPage } from '../page.tsx';
import { maySeeDetails } from '../viewer.tsx';
import { isNewsOfLines } from '../wording.ts';
import { DetailsPage } from './details-page.tsx';
import { PayPage } from './pay-page.tsx';
import { PlacePage } from './place-page.tsx';
import { firstOpenStep, type Step, type StepProps, stepPath } from './steps.ts';
import { WaitingPage } from './waiting-page.tsx';

const PAGES: Record<Step, (props: StepProps) => JSX.Element> = { place: PlacePage, details: DetailsPage, pay: PayPage };

type Showing = Pick<StepProps, 'news' | 'refused'> & { step?: Step };

/** Shows the checkout as it stands: the step that was asked for, or else the first that lacks something. */
export async function show(
  runtime: Runtime,
  reply: FastifyReply,
  linked: LinkedCheckout | undefined,
  { step, ...said }: Showing = {},
): Promise<FastifyReply> {
  const shop = runtime.live.current;
  if (linked?.checkout.order) return redirect(reply, linked.checkout.order.permalink_url);
  if (linked?.checkout.attempt) return sendPage(reply, <WaitingPage shop={shop} checkout={linked.checkout} />);
  if (!linked?.review) {
    const next = linked?.cart && { href: cartPath(linked.cart), text: 'Back to your cart' };
    const reason = linked
      ? 'It was canceled or has expired, and nothing was charged.'
      : 'The link is old or not complete.';
    const text = `${reason} ${next ? 'Your cart is still here.' : 'Ask your assistant for a new one.'}`;
    return sendPage(reply, <PlainPage shop={shop} title="This checkout has ended" text={text} next={next} />, 404);
  }
  const { checkout, review, cart } = linked;
  if (handsOff(shop)) return redirect(reply, await handOffUrl(runtime, review));
  const StepPage = PAGES[step ?? firstOpenStep(review)];
  const showsDetails = await maySeeDetails(runtime, reply.request, checkout);
  const page = <StepPage review={review} cart={cart} showsDetails={showsDetails} {...said} />;
  return sendPage(reply, page, said.refused ? 400 : 200);
}

/** Leads on from a change that was stored. */
export async function goOn(
  runtime: Runtime,
  reply: FastifyReply,
  linked: LinkedCheckout | undefined,
): Promise<FastifyReply> {
  if (!linked || handsOff(linked.visit.shop) || linked.review?.messages.some(isNewsOfLines))
    return show(runtime, reply, linked);
  return redirect(reply, stepPath(linked.checkout, linked.review ? firstOpenStep(linked.review) : 'pay'));
}
