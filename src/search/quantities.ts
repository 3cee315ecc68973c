import { readLexiconFile, splitList } from './lexicon-file.ts';
import type { Amount } from './packs.ts';
import type { Phrase } from './phrases.ts';
import { isNumeric, stemOf } from './words.ts';

const UNITS = new Map<string, { type: string; size: number | undefined }>();
for (const { section, text } of readLexiconFile('units')) {
  for (const [names, size] of splitList(text, ';').map((part) => part.split('='))) {
    for (const name of splitList(names)) UNITS.set(stemOf(name), { type: section, size: Number(size) || undefined });
  }
}

const LEADING_NUMBER = /^\D{0,12}?(?:(\d+) )?(\d+(?:\.\d+)?)(?:\/(\d+))?/;

export function isContainer(word: string): boolean {
  return UNITS.get(stemOf(word.toLowerCase()))?.type === 'container';
}

function isNumber({ key }: Phrase): boolean {
  return isNumeric(key) ? /^\d+(?:x|tsp|tbsp|c|cup|cm|mm|in|inch)?$/.test(key) : UNITS.get(key)?.type === 'number';
}

function unitOf({ stems }: Phrase): { type: string; size: number | undefined } | undefined {
  return stems.length === 1 ? UNITS.get(stems[0] as string) : undefined;
}

export function namesSomething({ entry, key }: Phrase): boolean {
  return entry ? entry.role === 'food' || entry.role === 'cut' : !isNumeric(key) && !UNITS.has(key) && key !== 'or';
}

/** Parts numbers and their units from the rest: "2 heaped tbsp" leaves "heaped". */
export function takeQuantities(phrases: Phrase[]): { quantity: Phrase[]; rest: Phrase[] } {
  const quantity: Phrase[] = [];
  const rest: Phrase[] = [];
  let isLeading = true;
  let followsNumber = false;
  let stray: Phrase | undefined;
  phrases.forEach((phrase, at) => {
    const next = phrases[at + 1];
    const type = unitOf(phrase)?.type;
    const namesMore = (): boolean =>
      phrases.some((later, index) => index > at && later.after === phrase.after && namesSomething(later));
    // "3 cloves" and "2 chocolate bars" name what they count.
    const holdsIt =
      type === 'container' &&
      followsNumber &&
      (!isLeading || phrase.entry?.role !== 'food' || (next && isNumber(next)) || namesMore());
    const isUnit = holdsIt || (type === 'unit' && (isLeading || followsNumber) && phrases.length > 1);
    if (isUnit || (isNumber(phrase) && next && (isLeading || unitOf(next)))) {
      quantity.push(phrase);
      followsNumber = true;
    } else if (!(isLeading && phrase.key === 'or' && rest.every(isVague))) {
      // In "2 to 3 leeks", the leeks do not follow a preposition.
      if (isLeading && followsNumber && phrase.after) stray ??= phrase;
      const isStray = phrase.after === stray?.after && phrase.first.clause === stray?.first.clause;
      rest.push(isStray ? { ...phrase, after: undefined } : phrase);
      if (namesSomething(phrase)) [isLeading, followsNumber] = [false, false];
    }
  });
  return { quantity, rest };
}

function isVague({ entry }: Phrase): boolean {
  return entry?.role === 'filler' || entry?.role === 'prep';
}

export function amountOf(text: string, quantity: Phrase[]): Amount | undefined {
  const [, whole, top, bottom] = LEADING_NUMBER.exec(text) ?? [];
  const spelled = quantity.reduce((product, phrase) => product * ((isNumber(phrase) && unitOf(phrase)?.size) || 1), 1);
  const number = (top ? Number(whole ?? 0) + Number(top) / Number(bottom ?? 1) : 1) * spelled;
  const unit = quantity.find((phrase) => !isNumber(phrase));
  const size = unit && unitOf(unit)?.size;
  if (quantity.length === 0 || (unit && !size)) return undefined;
  return { value: number * (size ?? 1), isCount: !unit };
}
