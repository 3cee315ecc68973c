import { InvertedIndex } from 'mnemonist';
import type { Pacer } from './pacer.ts';

const DOCUMENTS_PER_TIER = 32_768;

/**
 * Finds the documents that have some terms. Documents are numbered best first and kept in tiers, so a search for a
 * common thing stops at the first tier however many there are.
 */
export class TextIndex {
  readonly #tiers: InvertedIndex<number>[] = [];

  static async build(count: number, termsOf: (document: number) => number[], pacer: Pacer): Promise<TextIndex> {
    const index = new TextIndex();
    // The library's typings admit only text as terms; it keeps them in a Map.
    const tokenizers = [termsOf, (terms: number[]) => terms] as never;
    await pacer.each(count, (document) => {
      if (document % DOCUMENTS_PER_TIER === 0) index.#tiers.push(new InvertedIndex(tokenizers));
      index.#tiers.at(-1)?.add(document);
    });
    return index;
  }

  /** The first documents after a given one that have all of the terms. It is quickest with the rarest term first. */
  find(terms: number[], limit: number, after = -1): number[] {
    const found: number[] = [];
    for (let tier = Math.floor((after + 1) / DOCUMENTS_PER_TIER); tier < this.#tiers.length; tier++) {
      for (const document of (this.#tiers[tier] as InvertedIndex<number>).get(terms)) {
        if (document > after && found.push(document) === limit) return found;
      }
    }
    return found;
  }
}
