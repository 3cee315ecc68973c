import type { Availability, Notice } from '../../catalog/item.ts';
import { headerKey } from '../fields.ts';
import { BadValue } from './bad-value.ts';

const MAX_WORD_LENGTH = 100;

/** A parser for a closed list of words. `spellings` are apart by spaces, and compared as headers are. */
export function oneOf<Value>(expected: string, choices: [Value, spellings: string][]): (text: string) => Value {
  const values = new Map(
    choices.flatMap(([value, spellings]) => spellings.split(' ').map((word) => [word, value] as const)),
  );
  return (text) => {
    const word = text.slice(0, MAX_WORD_LENGTH);
    const value = values.get(/^-?\d/.test(word) ? word.replace(/[.,]0+$/, '') : headerKey(word));
    if (value === undefined) throw new BadValue(`is not ${expected}`);
    return value;
  };
}

const YES = '1 -1 t true y yes wahr vrai verdadero ja oui si sí';
const NO = '0 f false n no falsch faux falso nein non';

export const parseBoolean = oneOf('yes or no', [
  [true, `${YES} x`],
  [false, NO],
]);

export const parseAvailability = oneOf<Availability>('in_stock, out_of_stock, preorder or backorder', [
  ['in_stock', `instock limitedavailability limited lowstock available ${YES}`],
  // Goods that are only on display cannot be picked.
  ['out_of_stock', `outofstock soldout unavailable discontinued ondisplaytoorder ${NO}`],
  ['preorder', 'preorder'],
  ['backorder', 'backorder availablefororder'],
]);

export type SoldBy = 'each' | 'lb' | 'kg';

export const parseSoldBy = oneOf<SoldBy>('sold by each, lb or kg', [
  ['each', 'each ea unit piece pc ct count item'],
  ['lb', 'lb lbs pound pounds perlb'],
  ['kg', 'kg kgs kilo kilogram kilograms perkg'],
]);

export const parseHasPickup = oneOf('buy, reserve, ship to store or not supported', [
  [true, 'buy reserve shiptostore'],
  [false, 'notsupported'],
]);

const NOTICE_START = /(?:^|[,\n])\s{0,20}(prop[ _]?65|safety[ _]warning|legal[ _]disclaimer)\s*:/i;

export function parseNotices(text: string): Notice[] {
  const [before, ...parts] = text.split(NOTICE_START);
  if (before) throw new BadValue('does not start with prop_65:, safety_warning: or legal_disclaimer:');
  const notices: Notice[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const type = (parts[index] as string).toLowerCase().replace(/[ _]|(?<=p)(?=6)/, '_') as Notice['type'];
    notices.push({ type, text: (parts[index + 1] as string).trim().replace(/^"(.*)"$/s, '$1') });
  }
  return notices;
}

export function splitList(text: string): string[] {
  return text
    .split(/[,;|\n]/)
    .map((entry) => entry.trim())
    .filter(Boolean);
}
