import { formatMoney } from '../money.ts';
import type { Bill, Saving, Terms } from './bill.ts';

/** One entry of UCP's `totals`, which pages and e-mails show too. */
export interface Total {
  type: string;
  display_text: string;
  amount: number;
  lines?: { display_text: string; amount: number }[];
}

/** In the order of display. The entries before `total` add up to it. */
export function totalsOf(bill: Bill, { method, taxIncluded }: Terms, currency: string): Total[] {
  const totals: Total[] = [{ type: 'subtotal', display_text: 'Subtotal', amount: bill.subtotal }];
  const add = (type: string, display_text: string, amount: number): void => {
    if (amount !== 0) totals.push({ type, display_text, amount });
  };
  const addSavings = (type: string, name: string, amount: number, savings: Saving[]): void => {
    if (savings.length <= 1) add(type, savings[0]?.title ?? name, -amount);
    else {
      const lines = savings.map((saving) => ({ display_text: saving.title, amount: -saving.amount }));
      totals.push({ type, display_text: name, amount: -amount, lines });
    }
  };
  addSavings(
    'items_discount',
    'Offers',
    bill.itemsDiscount,
    bill.savings.filter(({ byLine }) => byLine),
  );
  add('fulfillment', method === 'pickup' ? 'Pickup fee' : 'Delivery fee', bill.fee);
  addSavings(
    'discount',
    'Discounts',
    bill.discount,
    bill.savings.filter(({ byLine }) => !byLine),
  );
  add('deposit', 'Deposits', bill.deposit);
  if (!taxIncluded) for (const { name, amount } of bill.taxes) add('tax', name, amount);
  add('tip', 'Tip', bill.tip);
  add('weight_allowance', 'Allowance for weighed goods', bill.allowance);
  const included = taxIncluded ? bill.taxes.map(({ name, amount }) => `${formatMoney(amount, currency)} ${name}`) : [];
  const display_text = included.length > 0 ? `Total (includes ${included.join(' and ')})` : 'Total';
  totals.push({ type: 'total', display_text, amount: bill.total });
  return totals;
}

export function lineTotalsOf({ subtotal, discount }: Bill['lines'][number]): Total[] {
  const totals: Total[] = [{ type: 'subtotal', display_text: 'Subtotal', amount: subtotal }];
  if (discount === 0) return totals;
  totals.push({ type: 'items_discount', display_text: 'Offer', amount: -discount });
  totals.push({ type: 'total', display_text: 'Total', amount: subtotal - discount });
  return totals;
}
