import { stemsOf, type Word } from './words.ts';

const MOST_REWRITES = 8;

/** Phrases, and what else to search for in their place. */
export class Rewrites {
  readonly #byFirstStem = new Map<string, { stems: string[]; others: string[] }[]>();

  add(phrase: string, others: string[]): void {
    const stems = stemsOf(phrase);
    const rules = this.#byFirstStem.get(stems[0] ?? '') ?? [];
    rules.push({ stems, others });
    this.#byFirstStem.set(stems[0] ?? '', rules);
  }

  /** The words with their longest known phrase replaced, once for each thing that may replace it. */
  apply(words: Word[]): Word[][] {
    let rewritten: Word[][] = [];
    let longest = 0;
    words.forEach((word, at) => {
      for (const { stems, others } of this.#byFirstStem.get(word.stem) ?? []) {
        if (stems.length < longest || !stems.every((stem, index) => words[at + index]?.stem === stem)) continue;
        if (stems.length > longest) [rewritten, longest] = [[], stems.length];
        for (const other of others) {
          const replacement = stemsOf(other).map((stem) => ({ ...word, stem }));
          const isSame = replacement.length === stems.length && replacement.every(({ stem }, i) => stem === stems[i]);
          if (!isSame && rewritten.length < MOST_REWRITES)
            rewritten.push(words.toSpliced(at, stems.length, ...replacement));
        }
      }
    });
    return rewritten;
  }
}
