import { allocate, MILLION, scaleAmount, sumOf } from '../money.ts';

/** "2 for $5" has a `price`; "buy one, get one" has `reduced` pieces, the cheapest of each set. */
export interface Multibuy {
  /** Tells offers apart. Lines with the same key mix and match. */
  key: string;
  title: string;
  /** Pieces in one set. */
  size: number;
  price?: number;
  reduced?: { count: number; millionthsOff: number };
}

interface Line {
  quantity: number;
  price: number;
  multibuy?: Multibuy;
}

/** Some pieces of one line. */
interface Run {
  index: number;
  price: number;
  count: number;
}

export interface MultibuySaving {
  title: string;
  amount: number;
  byLine: [index: number, amount: number][];
}

export function multibuySavings(lines: Line[]): MultibuySaving[] {
  const byOffer = new Map<string, { offer: Multibuy; runs: Run[] }>();
  lines.forEach(({ multibuy: offer, price, quantity }, index) => {
    if (!offer || quantity === 0) return;
    const group = byOffer.get(offer.key) ?? { offer, runs: [] };
    byOffer.set(offer.key, group);
    group.runs.push({ index, price, count: quantity });
  });
  return Array.from(byOffer.values(), ({ offer, runs }) => {
    const byLine = [...savingsByLine(offer, runs)].filter(([, amount]) => amount > 0);
    return { title: offer.title, amount: sumOf(byLine, ([, amount]) => amount), byLine };
  }).filter(({ amount }) => amount > 0);
}

/** Sets are made from the dearest pieces first, which saves the shopper the most. */
function savingsByLine(offer: Multibuy, runs: Run[]): Map<number, number> {
  const saved = new Map<number, number>();
  const record = (set: Run[], times: number): void => {
    const amounts = savingsOfSet(offer, set);
    set.forEach(({ index }, at) => {
      saved.set(index, (saved.get(index) ?? 0) + (amounts[at] as number) * times);
    });
  };
  let open: Run[] = [];
  for (const run of runs.sort((a, b) => b.price - a.price)) {
    const missing = (offer.size - sumOf(open, ({ count }) => count)) % offer.size;
    if (missing > 0) open.push({ ...run, count: Math.min(missing, run.count) });
    if (run.count < missing) continue;
    if (missing > 0) record(open, 1);
    const left = run.count - missing;
    record([{ ...run, count: offer.size }], Math.floor(left / offer.size));
    open = left % offer.size > 0 ? [{ ...run, count: left % offer.size }] : [];
  }
  return saved;
}

function savingsOfSet({ size, price: setPrice = Infinity, reduced }: Multibuy, set: Run[]): number[] {
  if (!reduced) {
    const costs = set.map(({ price, count }) => price * count);
    return allocate(Math.max(0, sumOf(costs, (cost) => cost) - setPrice), costs);
  }
  let atFullPrice = size - reduced.count;
  return set.map(({ price, count }) => {
    const reducedHere = Math.max(0, count - atFullPrice);
    atFullPrice = Math.max(0, atFullPrice - count);
    return scaleAmount(price, reduced.millionthsOff, MILLION) * reducedHere;
  });
}
