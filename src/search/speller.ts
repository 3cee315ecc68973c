import { LRUCache } from 'lru-cache';
import type { Corpus } from './corpus.ts';
import { lexicon } from './lexicon.ts';
import type { Pacer } from './pacer.ts';
import { GRAMMAR } from './phrases.ts';
import { isNumeric, stemOf, type Word } from './words.ts';

const SHORTEST = 4;
/** From this length, a word may be two edits away. */
const LONG = 8;
const LONGEST = 24;
/** A word this many times rarer than a near one in the lexicon is taken for a slip in the catalog itself. */
const RARITY = 6;
const SHORTEST_RARE = 6;
const MOST_JOININGS = 3;
const NEGATIVE = /^(?:un|non)|(?:less|free)$/;

function consonantsOf(word: string): string {
  return word.replace(/[aeiouy]+/g, ' ');
}

function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at++) letters |= 1 << (word.charCodeAt(at) & 31);
  return letters;
}

function hasMoreBitsThan(bits: number, limit: number): boolean {
  let rest = bits;
  for (let count = 0; count < limit; count++) rest &= rest - 1;
  return rest !== 0;
}

const KEYBOARD = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
/** Letters that are typed for one another because they sound alike. */
const SOUNDS = ['aeiouy', 'ckq', 'csz', 'gj', 'hj', 'fv', 'vw', 'bv', 'bp', 'dt', 'mn', 'lr', 'sx'];
const CONFUSED = new Set(
  [...SOUNDS.map((sound) => [...sound]), ...neighbours()].flatMap((set) => set.flatMap((a) => set.map((b) => a + b))),
);

function neighbours(): string[][] {
  return KEYBOARD.flatMap((keys, row) =>
    [...keys].flatMap((key, at) =>
      [keys[at + 1], KEYBOARD[row + 1]?.[at], KEYBOARD[row + 1]?.[at - 1]].flatMap((near) =>
        near ? [[key, near]] : [],
      ),
    ),
  );
}

/** Whether at most `edits` insertions, deletions, likely changes and swaps turn the rest of `a` into the rest of `b`. */
function isWithin(a: string, b: string, edits: number, fromA = 0, fromB = 0): boolean {
  let [i, j] = [fromA, fromB];
  while (i < a.length && a[i] === b[j]) [i, j] = [i + 1, j + 1];
  if (i >= a.length || j >= b.length) return Math.max(a.length - i, b.length - j) <= edits;
  if (edits === 0) return false;
  return (
    ((a.length >= LONG || CONFUSED.has(`${a[i]}${b[j]}`)) && isWithin(a, b, edits - 1, i + 1, j + 1)) ||
    isWithin(a, b, edits - 1, i + 1, j) ||
    isWithin(a, b, edits - 1, i, j + 1) ||
    (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(a, b, edits - 1, i + 2, j + 2))
  );
}

/** Mends typing slips. A word that the lexicon knows is never changed, so a food that is not sold stays not sold. */
export class Speller {
  readonly #corpus: Corpus;
  readonly #byLength = Array.from({ length: LONGEST + 3 }, () => ({ words: [] as string[], letters: [] as number[] }));
  /** Recipes use the same few words that no title has, such as "lengthwise", again and again. */
  readonly #repairs = new LRUCache<string, { stems?: string[] }>({
    max: 5000,
    memoMethod: (stem) => ({ stems: this.#repair(stem) }),
  });

  private constructor(corpus: Corpus) {
    this.#corpus = corpus;
  }

  static async build(corpus: Corpus, pacer: Pacer): Promise<Speller> {
    const speller = new Speller(corpus);
    for (const stem of lexicon.stems) speller.#add(stem);
    const terms = corpus.termIds.keys();
    await pacer.each(corpus.termIds.size, () => {
      const term = terms.next().value as string;
      if (!lexicon.stems.has(term)) speller.#add(term);
    });
    return speller;
  }

  /** Corrects or splits the words that neither the lexicon nor the catalog has. */
  mend(words: Word[]): Word[] {
    return this.#replace(words, (stem) =>
      this.#corpus.termIds.has(stem) ? undefined : this.#repairs.memo(stem).stems,
    );
  }

  /** Corrects words that a few titles misspell in the same way, such as "tumeric". */
  mendRare(words: Word[]): Word[] {
    return this.#replace(words, (stem) => {
      const [near] = this.#nearest(stem, 1) ?? [];
      if (!near || !lexicon.stems.has(near)) return undefined;
      const rarity = stem.length < SHORTEST_RARE ? RARITY ** 3 : RARITY;
      return this.#corpus.frequency(near) >= rarity * this.#corpus.frequency(stem) ? [near] : undefined;
    });
  }

  /** The query with each pair of words that is also written as one, such as "water melon", written so. */
  joinings(words: Word[]): Word[][] {
    const joinings: Word[][] = [];
    for (let at = 1; at < words.length && joinings.length < MOST_JOININGS; at++) {
      const [first, second] = [words[at - 1] as Word, words[at] as Word];
      const stem = stemOf(first.stem + second.stem);
      if (!isNumeric(stem) && this.#isKnown(stem)) joinings.push(words.toSpliced(at - 1, 2, { ...second, stem }));
    }
    return joinings;
  }

  /** The query with a name's first word cut to its initial, where titles have it so: "S. Pellegrino". */
  initials(words: Word[]): Word[] {
    const { termIds } = this.#corpus;
    const at = words.findIndex(({ stem }, index) => {
      const name = words[index + 1]?.stem;
      if (
        !name ||
        isNumeric(stem) ||
        lexicon.entry(stem) ||
        GRAMMAR.has(stem) ||
        NEGATIVE.test(stem) ||
        lexicon.stems.has(name)
      )
        return false;
      return this.#corpus.shareTitle([termIds.get(stem.charAt(0)), termIds.get(name)]);
    });
    const word = words[at];
    return word ? words.with(at, { ...word, stem: word.stem.charAt(0) }) : words;
  }

  #add(word: string): void {
    const bucket = /^[a-z]{3,}$/.test(word) ? this.#byLength[word.length] : undefined;
    bucket?.words.push(word);
    bucket?.letters.push(lettersOf(word));
  }

  #isKnown(stem: string): boolean {
    return lexicon.stems.has(stem) || this.#corpus.termIds.has(stem);
  }

  /** The same array, if nothing changes. */
  #replace(words: Word[], correct: (stem: string) => string[] | undefined): Word[] {
    let mended = words;
    for (let at = words.length - 1; at >= 0; at--) {
      const word = words[at] as Word;
      const { stem } = word;
      const isSound = lexicon.stems.has(stem) || lexicon.joined.has(stem) || GRAMMAR.has(stem);
      const stems = isSound || stem.length < 3 || stem.length > LONGEST ? undefined : correct(stem);
      if (stems) mended = mended.toSpliced(at, 1, ...stems.map((each) => ({ ...word, stem: each, isGuess: true })));
    }
    return mended;
  }

  #repair(stem: string): string[] | undefined {
    if (/\d/.test(stem)) return /^(\d+)([a-z]{2,})$/.exec(stem)?.slice(1);
    const near = this.#nearest(stem, 1) ?? this.#split(stem);
    return near ?? (stem.length >= LONG - 2 ? this.#nearest(stem, 2) : undefined);
  }

  #split(stem: string): string[] | undefined {
    for (let at = stem.length - 2; at >= 3; at--) {
      const parts = [stemOf(stem.slice(0, at)), stem.slice(at)];
      const ids = parts.map((part) => this.#corpus.termIds.get(part));
      if (parts[1] === 'free' || this.#corpus.shareTitle(ids)) return parts;
    }
    return undefined;
  }

  #nearest(stem: string, edits: number): string[] | undefined {
    if (stem.length < SHORTEST) return undefined;
    const letters = lettersOf(stem);
    let best: string | undefined;
    let bestWeight = 0;
    for (const bucket of this.#byLength.slice(stem.length - edits, stem.length + edits + 1)) {
      for (let at = 0; at < bucket.letters.length; at++) {
        if (hasMoreBitsThan(letters ^ (bucket.letters[at] as number), 2 * edits)) continue;
        const word = bucket.words[at] as string;
        const weight = this.#likelihood(stem, word, edits);
        if (weight > bestWeight) [best, bestWeight] = [word, weight];
      }
    }
    return best ? [best] : undefined;
  }

  #likelihood(typed: string, word: string, edits: number): number {
    const startsAlike = word[0] === typed[0];
    if (word === typed || (!startsAlike && (edits > 1 || typed.length < 6)) || !isWithin(typed, word, edits)) return 0;
    // "Unsifted" is no slip for "sifted".
    if (NEGATIVE.test(typed) && !NEGATIVE.test(word) && typed.includes(word)) return 0;
    if (!startsAlike && this.#corpus.frequency(word) === 0) return 0;
    const inLexicon = lexicon.stems.has(word);
    const isShort =
      typed.length < LONG ? !inLexicon || word.length < LONG || typed.length < LONG - 1 : word.length < LONG - 1;
    // Brands are made by giving a word a new ending: "Tropicana" is not "tropical".
    const isCoined =
      typed.length > word.length && typed.startsWith(word.slice(0, -1)) && !typed.includes(word.slice(-2));
    // "Vinager" has only its vowels wrong.
    if (edits > 1 && (isShort || isCoined) && !(inLexicon && consonantsOf(typed) === consonantsOf(word))) return 0;
    // A short word is more likely a brand that is not sold than a slip for a word that hardly any title has.
    if (!inLexicon && (typed.length < 5 || (typed.length < 7 && this.#corpus.frequency(word) < RARITY))) return 0;
    const isFood = lexicon.entry(word)?.role === 'food';
    return Math.log(2 + this.#corpus.frequency(word)) + (inLexicon ? 3 : 0) + (isFood ? 2 : 0) + (startsAlike ? 3 : 0);
  }
}
