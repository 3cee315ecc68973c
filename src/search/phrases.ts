import { foldNegations, foldNumbers, NEGATIONS, SENSITIVITIES } from './folds.ts';
import { type Entry, lexicon, type Name, type NameNode } from './lexicon.ts';
import { stemsOf, type Word } from './words.ts';

/** One name from the lexicon, or one word that it lacks. */
export interface Phrase {
  /** The entry's key, or the word's stem. */
  key: string;
  stems: string[];
  entry: Entry | undefined;
  /** Every meaning of the name, the default first. */
  senses: Entry[];
  first: Word;
  last: Word;
  /** The preposition that it stands after, as "basil" does in "tomatoes with basil". */
  after: string | undefined;
}

const PREPOSITIONS = new Set(stemsOf('with in for from to into on at by per if plus minus such preferably ideally'));
const NO_SENSES: Entry[] = [];

const ROASTED = { key: 'roasted', entry: lexicon.entry('roasted') };

/** Goods in their own right, but after a food its packing: "Whole Milk Jug". */
const VESSELS = new Set(['jug', 'cup', 'bucket', 'flask']);
const PACKING = { entry: lexicon.entry('container'), senses: NO_SENSES };

export const GRAMMAR = new Set([...PREPOSITIONS, ...NEGATIONS, ...SENSITIVITIES, 'or', 'free']);

function splitJoined(words: Word[]): Word[] {
  if (!words.some((word) => lexicon.joined.has(word.stem))) return words;
  return words.flatMap((word) => lexicon.joined.get(word.stem)?.map((stem) => ({ ...word, stem })) ?? word);
}

function longestNameEndingAt(words: Word[], end: number): Name | undefined {
  const { clause } = words[end] as Word;
  let node: NameNode | undefined = lexicon.root;
  let name: Name | undefined;
  for (let at = end; node && at >= 0 && words[at]?.clause === clause; at--) {
    node = node.before?.get((words[at] as Word).stem);
    name = node?.name ?? name;
  }
  return name;
}

function isGrocery({ entry }: Phrase): boolean {
  return entry?.role === 'food' && entry.kind !== 'nonfood';
}

export function wordsOf(phrases: Phrase[]): Word[] {
  return phrases.flatMap(({ stems, last }) => stems.map((stem) => ({ ...last, stem })));
}

/** Splits words into the longest names that the lexicon knows. Prepositions are dropped, and mark what follows them. */
export function readPhrases(written: Word[]): Phrase[] {
  const words = splitJoined(written);
  const found: Phrase[] = [];
  for (let end = words.length - 1; end >= 0; ) {
    const last = words[end] as Word;
    const name = longestNameEndingAt(words, end);
    const stems = name?.stems ?? [last.stem];
    const entry = name?.senses[0];
    end -= stems.length;
    const first = words[end + 1] as Word;
    found.push({
      key: entry?.key ?? last.stem,
      stems,
      entry,
      senses: name?.senses ?? NO_SENSES,
      first,
      last,
      after: undefined,
    });
  }
  const phrases: Phrase[] = [];
  let preposition: Phrase | undefined;
  for (const phrase of foldNegations(foldNumbers(found.reverse()))) {
    const previous = phrases.at(-1);
    // "Roast beef" is cooked, and a "beef roast" is not.
    if (previous?.key === 'roast' && phrase.entry?.kind === 'meat' && previous.last.clause === phrase.first.clause) {
      Object.assign(previous, ROASTED);
    }
    if (VESSELS.has(phrase.key) && phrases.some(isGrocery)) Object.assign(phrase, PACKING);
    if (PREPOSITIONS.has(phrase.key)) preposition = phrase;
    else {
      // A title that starts with a preposition, such as "On The Border Salsa", has nothing for it to follow.
      if (phrases.length === 0) preposition = undefined;
      if (preposition?.last.clause === phrase.first.clause) phrase.after = preposition.key;
      phrases.push(phrase);
    }
  }
  return phrases;
}
