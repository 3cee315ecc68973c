import { formatMoney } from '../money.ts';
import { isoTime } from '../time.ts';
import { differences } from './merge.ts';

/** What changed in an entry, for a person: "price $1.99 → $2.49, stock 4 → 9". */
export function describeChange<Entry extends object>(entry: Entry, old: Entry | undefined, currency: string): string {
  if (!old) return '';
  const changes = differences(entry, old).map((key) => {
    const name = String(key).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const values = [old[key], entry[key]].map((value) => {
      if (typeof value !== 'number') return typeof value === 'object' ? undefined : String(value ?? 'none');
      if (/price|deposit/.test(name)) return formatMoney(value, currency);
      return /^sale (start|end)/.test(name) ? isoTime(value) : String(value);
    });
    return values.every((value) => value !== undefined && value.length <= 60) ? `${name} ${values.join(' → ')}` : name;
  });
  return `: ${changes.join(', ')}`;
}
