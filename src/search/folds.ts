import { Entry, lexicon, type Role } from './lexicon.ts';
import type { Phrase } from './phrases.ts';
import { isNumeric, stemsOf } from './words.ts';

export const NEGATIONS = new Set(['no', 'without', 'not', 'non']);
/** After an allergen, these say what "free" does. */
export const SENSITIVITIES = new Set(stemsOf('allergy allergic intolerant intolerance sensitive sensitivity safe'));

export function withSense(phrase: Phrase, entry: Entry): Phrase {
  return { ...phrase, key: entry.key, entry };
}

/** "Sesame-free" is a constraint whether or not the lexicon lists it. */
function freeOf(phrase: Phrase, negation?: string): Phrase {
  const key = `${phrase.stems.join(' ')} free`;
  // "Without skin" and "not margarine" are remarks.
  const isIngredient = negation !== 'not' && (!phrase.entry || phrase.entry.role === 'food');
  const entry = lexicon.entry(key) ?? new Entry(`${phrase.key} free`, isIngredient ? 'diet' : 'method');
  return { ...withSense(phrase, entry), senses: [entry] };
}

function isListedAllergen(phrase: Phrase | undefined): boolean {
  return lexicon.entry(`${phrase?.stems.join(' ')} free`) !== undefined;
}

/** How many of the last phrases announce something to leave out: "no", "free from", "allergic to". */
function negationLength(before: Phrase[], phrase: Phrase): number {
  const [second, last] = [before.at(-2)?.key ?? '', before.at(-1)];
  if (!last) return 0;
  if (NEGATIONS.has(last.key)) return last.last.clause === phrase.first.clause && !isNumeric(phrase.key) ? 1 : 0;
  if (last.key === 'to')
    return SENSITIVITIES.has(second) && (second === 'allergic' || isListedAllergen(phrase)) ? 2 : 0;
  return second === 'free' && last.key === 'from' && isListedAllergen(phrase) ? 2 : 0;
}

/** "Gluten, egg and dairy free" is free of all three, but "eggs, gluten and dairy free" asks for eggs. */
function freeListedBefore(folded: Phrase[], isLast: boolean): void {
  let at = folded.length - 1;
  if (!folded[at]?.first.followsAnd || !isListedAllergen(folded[at - 1])) return;
  do {
    at--;
    folded[at] = freeOf(folded[at] as Phrase);
  } while (isListedAllergen(folded[at - 1]) && (at > 1 || !isLast));
}

/** Folds "X free", "no X", "X allergy" and lists of them into constraints, so that X is not taken for an ingredient. */
export function foldNegations(phrases: Phrase[]): Phrase[] {
  const folded: Phrase[] = [];
  /** The last allergen of a list that a negation opened: "no eggs or dairy". */
  let listed: Phrase | undefined;
  for (const phrase of phrases) {
    const previous = folded.at(-1);
    const length = negationLength(folded, phrase);
    const isOr = previous?.key === 'or';
    const saysFree = phrase.key === 'free' || (SENSITIVITIES.has(phrase.key) && isListedAllergen(previous));
    if (length > 0) {
      if (phrase.key === 'added') continue;
      const constraint = freeOf(phrase, previous?.key);
      folded.splice(-length, length, constraint);
      listed = isListedAllergen(phrase) ? constraint : undefined;
    } else if (
      listed &&
      listed === folded.at(isOr ? -2 : -1) &&
      (isOr || phrase.first.followsAnd) &&
      isListedAllergen(phrase)
    ) {
      listed = freeOf(phrase);
      folded.splice(folded.length - Number(isOr), 1, listed);
    } else if (saysFree && previous?.last.clause === phrase.first.clause && !previous.last.isTrademark) {
      folded.splice(-1, 1, freeOf(previous));
      freeListedBefore(folded, phrase === phrases.at(-1));
    } else {
      folded.push(phrase);
      if (phrase.stems.at(-1) === 'free') freeListedBefore(folded, phrase === phrases.at(-1));
    }
  }
  return folded;
}

/** Words whose number tells one product from another. A "No. 4" is often left unsaid, so it only ranks. */
const NUMBERED = new Map<string, { label: string; role: Role }>([
  ...['size', 'stage', 'step', 'spf'].map((label) => [label, { label, role: 'claim' }] as const),
  ...['no', 'number'].map((word) => [word, { label: 'no', role: 'variety' }] as const),
]);

/** Makes one phrase of "size 4", so that its number is not taken for a quantity. */
export function foldNumbers(phrases: Phrase[]): Phrase[] {
  const folded: Phrase[] = [];
  for (const phrase of phrases) {
    const previous = folded.at(-1);
    const numbered =
      isNumeric(phrase.key) && previous?.last.clause === phrase.first.clause && NUMBERED.get(previous.last.stem);
    if (numbered && previous.stems.length === 1) {
      const entry = new Entry(`${numbered.label} ${phrase.key}`, numbered.role);
      const stems = [...previous.stems, ...phrase.stems];
      folded.splice(-1, 1, { ...withSense(previous, entry), senses: [entry], stems, last: phrase.last });
    } else folded.push(phrase);
  }
  return folded;
}
