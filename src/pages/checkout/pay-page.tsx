import type { JSX } from 'preact';
import { describeQuantity } from '../../cart/line-request.ts';
import { isAgeConfirmed } from '../../checkout/review.ts';
import { describeSlot } from '../../checkout/slots.ts';
import { wishesOf } from '../../checkout/wishes.ts';
import { formatMoney } from '../../money.ts';
import { handlersForPage } from '../../payments/handlers.ts';
import { totalsOf } from '../../pricing/totals.ts';
import { imageUrls } from '../../shop/shop.ts';
import { Notices } from '../page.tsx';
import { Fact, ReceiptLine } from '../receipt.tsx';
import { Totals } from '../totals.tsx';
import { SignInHint } from '../viewer.tsx';
import { describeBuyer } from '../wording.ts';
import { Choice, PlaceFact, StepFrame } from './parts.tsx';
import { type StepProps, stepPath } from './steps.ts';

export function PayPage(props: StepProps): JSX.Element {
  const { review, showsDetails } = props;
  const { checkout, visit, basket, slot, buyer, messages } = review;
  const { shop } = visit;
  const details = stepPath(checkout, 'details');
  const hiddenContact = checkout.buyer?.email ? 'The details given for this order' : 'Your saved details';
  const wishOf = wishesOf(checkout);
  return (
    <StepFrame {...props} step="pay" title="Review and pay">
      <section class="card" aria-label="Time and place">
        <dl class="fact-list">
          <PlaceFact {...props} />
          <Fact name="When" href={`${details}#slot`}>
            {slot && describeSlot(visit.place.method, slot)}
          </Fact>
          <Fact name="Contact" href={`${details}#contact`}>
            {showsDetails ? describeBuyer(buyer) : hiddenContact}
          </Fact>
          {checkout.notes && (
            <Fact name="Notes" href={`${details}#picking`}>
              {checkout.notes}
            </Fact>
          )}
        </dl>
        {!showsDetails && <SignInHint returnTo={stepPath(checkout, 'pay')} />}
      </section>
      <section class="card" aria-labelledby="items">
        <h2 id="items">Items</h2>
        <ul class="receipt">
          {basket.lines.map(({ variant, quantity }, index) => (
            <ReceiptLine
              image={imageUrls(shop, variant)[0] as string}
              title={variant.title}
              quantity={`Quantity: ${describeQuantity(variant, quantity)}`}
              amount={formatMoney(basket.bill.lines[index]?.subtotal ?? 0, shop.currency)}
              wish={wishOf(variant.id)}
            >
              <Notices
                messages={messages.filter((each) => each.presentation && each.path === `$.line_items[${index}]`)}
              />
            </ReceiptLine>
          ))}
        </ul>
        <a class="more" href={`${details}#picking`}>
          Substitutions and notes
        </a>
      </section>
      <section class="card" aria-label="Summary">
        <Totals totals={totalsOf(basket.bill, basket.terms, shop.currency)} currency={shop.currency} />
        <p class="muted">The final amount follows what is picked and weighed, and is never more than this total.</p>
        <a class="more" href={`${details}#extras`}>
          {shop.settings.checkout.tips ? 'Tip or discount code' : 'Discount code'}
        </a>
      </section>
      {!messages.some(({ type }) => type === 'error') && <Payment {...props} />}
    </StepFrame>
  );
}

function Payment({ review }: StepProps): JSX.Element {
  const { checkout, visit, basket, quote, minimumAge } = review;
  const handlers = handlersForPage(visit.shop);
  if (handlers.length === 0) {
    return <Notices messages={[{ type: 'error', content: 'This shop takes no payments on the web just now.' }]} />;
  }
  return (
    <form class="card" method="post" action={stepPath(checkout, 'pay')}>
      <input type="hidden" name="quote" value={quote} />
      <fieldset>
        <legend>
          <h2>Payment</h2>
        </legend>
        {handlers.map(({ id, title, processor }) => (
          <Choice name="handler" value={id} checked={handlers.length === 1} required>
            {title} {processor?.openPage && <span class="muted">You pay on the next page.</span>}
          </Choice>
        ))}
      </fieldset>
      {minimumAge > 0 && (
        <div class="age">
          <Choice type="checkbox" name="age" value={minimumAge} checked={isAgeConfirmed(review)} required>
            I am {minimumAge} or older, and will show proof of age.
          </Choice>
        </div>
      )}
      <button type="submit" class="primary">
        Place order · {formatMoney(basket.bill.total, visit.shop.currency)}
      </button>
    </form>
  );
}
