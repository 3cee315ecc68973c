import { STOCK_SCALE } from '../catalog/product.ts';
import { allocate, MILLION, scaleAmount, sumOf } from '../money.ts';
import { type Multibuy, multibuySavings } from './multibuy.ts';

/*
 * The one pricing function. It is pure, in integers, and takes plain data, so that an order keeps its own copy of the
 * input and is priced again, on the terms that the buyer saw, once the goods are weighed.
 */

export interface TaxRate {
  name: string;
  millionths: number;
}

export interface Goods {
  /** In steps, of which `stepsPerUnit` make the unit that `price` is for. */
  quantity: number;
  stepsPerUnit: number;
  price: number;
  /** Set for weighed goods: the price of a pound or a kilogram. */
  rate?: number;
  /** What the pieces really weighed, in thousandths of that unit. */
  weight?: number;
  /** For one piece. */
  deposit?: number;
  taxes: TaxRate[];
  multibuy?: Multibuy;
  /** In place of `multibuy`: what an offer saved when the order was placed. */
  keptDiscount?: number;
}

export interface Coupon {
  code: string;
  title: string;
  minimum: number;
  millionthsOff?: number;
  amountOff?: number;
  waivesFee?: boolean;
}

export interface Terms {
  method: 'pickup' | 'delivery';
  fee: number;
  /** The fee is waived for goods worth this much. */
  freeFrom?: number;
  feeTaxes: TaxRate[];
  taxIncluded: boolean;
  coupons: Coupon[];
  tip: number;
  allowanceMillionths: number;
}

export interface Saving {
  title: string;
  amount: number;
  code?: string;
  /** What each line saves, by its index, for a saving on particular goods. */
  byLine?: [index: number, amount: number][];
}

export interface Bill {
  lines: { subtotal: number; discount: number }[];
  subtotal: number;
  /** Offers on goods. */
  itemsDiscount: number;
  /** Codes, and a waived fee. */
  discount: number;
  savings: Saving[];
  fee: number;
  deposit: number;
  /** Part of the total only where prices do not include them. */
  taxes: { name: string; amount: number }[];
  tip: number;
  allowance: number;
  total: number;
}

function subtotalOf({ quantity, stepsPerUnit, price, rate, weight }: Goods): number {
  if (rate !== undefined && weight !== undefined) return scaleAmount(rate, weight, STOCK_SCALE);
  return scaleAmount(price, quantity, stepsPerUnit);
}

function keptSavings(goods: Goods[]): Saving[] {
  const byLine = goods.flatMap(({ keptDiscount }, index): [number, number][] =>
    keptDiscount ? [[index, keptDiscount]] : [],
  );
  return byLine.length > 0 ? [{ title: 'Offers', amount: sumOf(byLine, ([, amount]) => amount), byLine }] : [];
}

export function priceBill(goods: Goods[], terms: Terms): Bill {
  const lines = goods.map((line) => ({ subtotal: subtotalOf(line), discount: 0 }));
  const savings: Saving[] = [...multibuySavings(goods), ...keptSavings(goods)];
  for (const { byLine = [] } of savings) {
    for (const [index, amount] of byLine) (lines[index] as Bill['lines'][number]).discount += amount;
  }
  const subtotal = sumOf(lines, (line) => line.subtotal);
  const itemsDiscount = sumOf(lines, (line) => line.discount);
  const worth = subtotal - itemsDiscount;

  // What is still to pay for each line, and for the service. Tax is due on these.
  let due = lines.map((line) => line.subtotal - line.discount);
  const fee = goods.some(({ quantity }) => quantity > 0) ? terms.fee : 0;
  let feeDue = fee;
  if (fee > 0 && worth >= (terms.freeFrom ?? Infinity)) {
    savings.push({ title: `Free ${terms.method}`, amount: fee });
    feeDue = 0;
  }
  for (const { code, title, minimum, millionthsOff = 0, amountOff, waivesFee } of terms.coupons) {
    if (worth < minimum) continue;
    const left = sumOf(due, (amount) => amount);
    const amount = waivesFee ? feeDue : Math.min(left, amountOff ?? scaleAmount(left, millionthsOff, MILLION));
    if (waivesFee) feeDue = 0;
    else due = allocate(amount, due).map((part, index) => (due[index] as number) - part);
    if (amount > 0) savings.push({ title, code, amount });
  }

  const taxable = goods.map(({ taxes }, index) => ({ taxes, amount: due[index] as number }));
  const taxes = taxesOn([...taxable, { taxes: terms.feeTaxes, amount: feeDue }], terms.taxIncluded);
  const discount = sumOf(savings, (saving) => saving.amount) - itemsDiscount;
  const deposit = sumOf(goods, (line) => (line.deposit ?? 0) * line.quantity);
  const weighed = sumOf(goods, (line) => (line.rate === undefined ? 0 : subtotalOf(line)));
  const allowance = scaleAmount(weighed, terms.allowanceMillionths, MILLION);
  const addedTax = terms.taxIncluded ? 0 : sumOf(taxes, (tax) => tax.amount);
  const total = worth - discount + fee + deposit + addedTax + terms.tip + allowance;
  return { lines, subtotal, itemsDiscount, discount, savings, fee, deposit, taxes, tip: terms.tip, allowance, total };
}

/** As a till does it: each rate is applied once, to the sum of all that it covers. */
function taxesOn(taxable: { taxes: TaxRate[]; amount: number }[], isIncluded: boolean): Bill['taxes'] {
  const bases = new Map<string, TaxRate & { divisor: number; base: number }>();
  for (const { taxes, amount } of taxable) {
    const divisor = MILLION + (isIncluded ? sumOf(taxes, (rate) => rate.millionths) : 0);
    for (const rate of taxes) {
      const key = `${rate.millionths} ${divisor} ${rate.name}`;
      bases.set(key, { ...rate, divisor, base: (bases.get(key)?.base ?? 0) + amount });
    }
  }
  const byName = new Map<string, number>();
  for (const { name, millionths, divisor, base } of bases.values()) {
    byName.set(name, (byName.get(name) ?? 0) + scaleAmount(base, millionths, divisor));
  }
  return Array.from(byName, ([name, amount]) => ({ name, amount })).filter(({ amount }) => amount > 0);
}

/** The terms for pricing an order again: what it earned when it was placed stays earned, whatever the store runs out of. */
export function lockedTerms(terms: Terms, bill: Bill): Terms {
  const worth = bill.subtotal - bill.itemsDiscount;
  return {
    ...terms,
    freeFrom: worth >= (terms.freeFrom ?? Infinity) ? 0 : undefined,
    coupons: terms.coupons.filter(({ minimum }) => worth >= minimum).map((coupon) => ({ ...coupon, minimum: 0 })),
  };
}
