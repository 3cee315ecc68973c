import { formatMoney } from '../money.ts';
import type { Mail } from '../outbox/mail.ts';
import { totalsOf } from '../pricing/totals.ts';
import type { Shop } from '../shop/shop.ts';
import { amountOf, type Order, orderPath } from './order.ts';
import { describeAmount } from './order-line.ts';

/** It holds nothing that a buyer typed, so that an order cannot carry a stranger's words to someone's inbox. */
export function orderMail(shop: Shop, order: Order): Mail | undefined {
  const { buyer, label, status, slot, store, payment, currency } = order;
  const money = (amount: number): string => formatMoney(amount, currency);
  const when = `${slot.description}, ${order.method === 'pickup' ? 'at' : 'from'} ${store.name}.`;
  const changes = order.adjustments.map(({ description, amount }) => `${description} (${money(amount)})`).join('\n');
  const mail = (news: string, ...paragraphs: string[]): Mail | undefined =>
    buyer.email
      ? {
          to: buyer.email,
          subject: `Your ${shop.settings.name} order ${label} ${news}`,
          text: [...paragraphs.filter(Boolean), `Your order: ${shop.url}${orderPath(order)}`].join('\n\n'),
        }
      : undefined;

  if (status === 'placed') {
    return mail(
      'is confirmed',
      `Thank you for your order. ${when}`,
      order.lines.map((line) => `${describeAmount(line, line.goods.quantity)} x ${line.item.title}`).join('\n'),
      totalsOf(order.bill, order.terms, currency)
        .map(({ display_text, amount }) => `${display_text}: ${money(amount)}`)
        .join('\n'),
      `${payment.title}. The final amount follows what is picked, and is never more than this total.`,
    );
  }
  if (status === 'ready') {
    const verb = payment.reference ? 'Charged to your card' : 'To pay';
    const lapse = payment.error && !payment.reference ? 'Your card could not be charged, so please pay our staff.' : '';
    return mail('is ready', when, changes, lapse, `${verb}: ${money(amountOf(order))}`);
  }
  return status === 'canceled'
    ? mail('was canceled', order.adjustments.at(-1)?.description ?? '', 'You pay nothing.')
    : undefined;
}
