import type { JSX } from 'preact';
import type { Attempt, Checkout } from '../../checkout/checkout-store.ts';
import { checkoutPath } from '../../checkout/checkout-view.ts';
import { formatMoney } from '../../money.ts';
import type { Shop } from '../../shop/shop.ts';
import { Page } from '../page.tsx';

export function WaitingPage({ shop, checkout }: { shop: Shop; checkout: Checkout }): JSX.Element {
  const { order, pageUrl, isGivingUp } = checkout.attempt as Attempt;
  const isOpen = pageUrl !== undefined && !isGivingUp;
  const path = checkoutPath(checkout);
  return (
    <Page shop={shop} title="Your payment is under way">
      <section class="card">
        <p role="status">
          We are waiting to hear about the payment of {formatMoney(order.bill.total, order.currency)}. If it goes
          through, your order is placed, even if you close this page. You will not be charged twice.
        </p>
        {isOpen && (
          <a class="primary" href={pageUrl}>
            Go on to pay
          </a>
        )}
        <a class={isOpen ? 'secondary' : 'primary'} href={`${path}/paid`}>
          Check again
        </a>
        {isOpen && (
          <form method="post" action={`${path}/abandoned`}>
            <button type="submit" class="secondary">
              Cancel this payment
            </button>
          </form>
        )}
      </section>
    </Page>
  );
}
