import type { JSX } from 'preact';
import { formatMoney } from '../money.ts';
import { amountOf, type Order, type OrderLine, type OrderStatus, orderPath, quantityOf } from '../orders/order.ts';
import { describeAmount } from '../orders/order-line.ts';
import { STATUS_WORDS, visibleLines } from '../orders/order-view.ts';
import { totalsOf } from '../pricing/totals.ts';
import type { Shop } from '../shop/shop.ts';
import { Page } from './page.tsx';
import { Fact, ReceiptLine } from './receipt.tsx';
import { Totals } from './totals.tsx';
import { SignInHint } from './viewer.tsx';
import { describeAddress, describeBuyer } from './wording.ts';

interface OrderPageProps {
  shop: Shop;
  order: Order;
  showsDetails: boolean;
}

export function OrderPage({ shop, order, showsDetails }: OrderPageProps): JSX.Element {
  const { store, currency, bill, status } = order;
  const money = (amount: number): string => formatMoney(amount, currency);
  return (
    <Page shop={shop} title={status === 'placed' ? 'Thank you for your order' : 'Your order'} styles={['checkout']}>
      <section class="card" aria-label="Status">
        <p class="order-label">
          Order <strong>{order.label}</strong>
        </p>
        <p>{STATUS_WORDS[status].words}</p>
        {status !== 'canceled' && <Progress order={order} />}
      </section>
      <section class="card" aria-label="Time and place">
        <dl class="fact-list">
          <Fact name="When">{order.slot.description}</Fact>
          {order.method === 'pickup' ? (
            <Fact name="Pickup at">{[store.name, describeAddress(store.address)].filter(Boolean).join(', ')}</Fact>
          ) : (
            <Fact name="Delivery to">{showsDetails ? describeAddress(order.address) : 'Your address'}</Fact>
          )}
          {showsDetails && <Fact name="Contact">{describeBuyer(order.buyer)}</Fact>}
          {showsDetails && order.notes && <Fact name="Notes">{order.notes}</Fact>}
          {store.phone && (
            <Fact name="Questions or changes">
              Call <a href={`tel:${store.phone.replace(/[^\d+]/g, '')}`}>{store.phone}</a>
            </Fact>
          )}
        </dl>
        {!showsDetails && order.shopperId && <SignInHint returnTo={orderPath(order)} />}
      </section>
      <section class="card" aria-labelledby="items">
        <h2 id="items">Items</h2>
        <ul class="receipt">
          {visibleLines(order).map((line, index) => (
            <ReceiptLine
              image={line.item.image_url}
              title={line.item.title}
              quantity={describeQuantities(order, line)}
              amount={line.substituteFor ? '' : money(bill.lines[index]?.subtotal ?? 0)}
              wish={order.finalBill ? undefined : { ...line, note: showsDetails ? line.note : undefined }}
            />
          ))}
        </ul>
      </section>
      <section class="card" aria-label="Summary">
        <Totals totals={totalsOf(bill, order.terms, currency)} currency={currency} />
        {order.adjustments.length > 0 && <Adjustments order={order} />}
        <p class="muted">{describePayment(order)}</p>
      </section>
    </Page>
  );
}

function Progress({ order: { status, method } }: { order: Order }): JSX.Element {
  const stages: [OrderStatus, string][] = [
    ['placed', 'Placed'],
    ['picking', 'Picking'],
    ['ready', 'Ready'],
    method === 'pickup' ? ['handed_over', 'Collected'] : ['delivered', 'Delivered'],
  ];
  const reached = stages.findIndex(([stage]) => stage === status);
  return (
    <ol class="steps">
      {stages.map(([, name], index) => (
        <li class={index <= reached ? 'reached' : undefined} aria-current={index === reached ? 'step' : undefined}>
          {name}
        </li>
      ))}
    </ol>
  );
}

/** The lines and their total stay as they were ordered, and these lead from there to what is paid. */
function Adjustments({ order }: { order: Order }): JSX.Element {
  const totals = order.adjustments.map(({ type, description, amount, isPending }) => ({
    type,
    display_text: isPending ? `${description} (The refund is on its way.)` : description,
    amount,
  }));
  const final = { type: 'total', display_text: 'Final amount', amount: amountOf(order) };
  return (
    <>
      <h2>Changes since you ordered</h2>
      <Totals totals={[...totals, final]} currency={order.currency} />
    </>
  );
}

function describeQuantities(order: Order, line: OrderLine): string {
  const amount = (quantity: number): string => describeAmount(line, quantity);
  const picked = quantityOf(order, line);
  const parts = line.substituteFor
    ? [`Substitute: ${amount(picked)}`]
    : [`Ordered: ${amount(line.goods.quantity)}`, picked !== line.goods.quantity && `picked: ${amount(picked)}`];
  return [...parts, line.returned && `refunded: ${amount(line.returned)}`].filter(Boolean).join(', ');
}

function describePayment({ status, payment, finalBill }: Order): string {
  if (status === 'canceled') return 'You pay nothing.';
  if (payment.status === 'paid') return 'Paid.';
  if (finalBill) return payment.reference ? 'Charged to your card.' : `${payment.title}.`;
  return `${payment.title}. The final amount follows what is picked, and is never more than this total.`;
}
