import type { Terms } from '../catalog/item.ts';
import { formatMoney } from '../money.ts';
import { isoTime } from '../time.ts';
import { differences } from './merge.ts';

const MAX_VALUE_LENGTH = 60;

/**
 * For a person, what changed in an entry: "price $1.99 → $2.49, stock 4 → 9". Of one that comes or goes, its price:
 * "$3.99/lb". `soldBy` is for a shelf row, which does not hold its unit.
 */
export function describeChange<Entry extends object>(
  entry: Entry,
  old: Entry | undefined,
  currency: string,
  soldBy?: string,
): string {
  const priceIn = (from: Entry, amount: number, each = ''): string => {
    const unit = (from as { soldBy?: string }).soldBy ?? soldBy;
    return formatMoney(amount, currency) + (unit ? `/${unit}` : each);
  };
  if (!old) {
    const { price } = entry as Terms;
    return price === undefined ? '' : `: ${priceIn(entry, price, ' each')}`;
  }
  const changes = differences(entry, old).map((key) => {
    const name = String(key).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const values = [old, entry].map((from) => {
      const value = from[key] ?? (key === 'soldBy' ? 'each' : 'none');
      if (typeof value !== 'number') return typeof value === 'object' ? undefined : String(value);
      if (name.endsWith('price')) return priceIn(from, value);
      if (name === 'deposit') return formatMoney(value, currency);
      return /^sale (start|end)/.test(name) ? isoTime(value) : String(value);
    });
    const isShort = values.every((value) => value !== undefined && value.length <= MAX_VALUE_LENGTH);
    return isShort ? `${name} ${values.join(' → ')}` : name;
  });
  return `: ${changes.join(', ')}`;
}
