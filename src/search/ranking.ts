import { COST_BITS, COST_MASK, type Corpus } from './corpus.ts';
import type { Amount } from './packs.ts';
import type { Plan } from './plan.ts';
import { COSTS, EQUALLY_RIGHT, trait } from './weights.ts';

/** How many of the plainest matches are compared at a time. */
const WINDOW = 32;
const MOST_WISHES_SOUGHT = 3;
const EXCUSED = 1;
const REQUIRED = 2;
const FIRST_WISH = 3;
const MOST_WISHES = 30;

/** A cost and a row are sorted as one number, which needs no comparing function: the cost in steps, then the row. */
const STEPS_PER_COST = 2 ** 12;
const ROWS = 2 ** 28;

function costOf(key: number): number {
  return Math.floor(key / ROWS) / STEPS_PER_COST;
}

function rowOf(key: number): number {
  return (key - Math.floor(key / ROWS) * ROWS) | 0;
}

/** Scratch space, shared by all searches of one corpus. Each use leaves the marks and votes zeroed. */
export class Scratch {
  readonly termMarks: Uint8Array;
  readonly aisleVotes: Int32Array;
  readonly keys = new Float64Array(WINDOW * (2 + MOST_WISHES_SOUGHT));

  constructor(corpus: Corpus) {
    this.termMarks = new Uint8Array(corpus.termIds.size);
    this.aisleVotes = new Int32Array(corpus.aisleCount);
  }
}

/** The rows that one plan matches, best first. */
export class Ranking {
  readonly #corpus: Corpus;
  readonly #scratch: Scratch;
  readonly #plan: Plan;
  readonly #amount: Amount | undefined;
  readonly #required: number[];
  /** Pairs of a term and its mark. */
  readonly #marks: number[] = [];
  readonly #namesThing: boolean;
  #window: number[] = [];
  #place = 0;
  /** The last rank read so far, or nothing once all are read. */
  #lastRank: number | undefined = -1;

  private constructor(corpus: Corpus, scratch: Scratch, plan: Plan, amount: Amount | undefined, required: number[]) {
    this.#corpus = corpus;
    this.#scratch = scratch;
    this.#plan = plan;
    this.#amount = amount;
    this.#required = required;
    this.#namesThing = plan.required[0]?.startsWith('=') ?? false;
    const mark = (term: string, value: number): void => {
      const id = corpus.termIds.get(term);
      if (id !== undefined) this.#marks.push(id, value);
    };
    for (const term of plan.excused) mark(term, EXCUSED);
    plan.wishes.slice(0, MOST_WISHES).forEach(({ term }, index) => void mark(term, FIRST_WISH + index));
    for (const id of required) this.#marks.push(id, REQUIRED);
  }

  /** Nothing where the catalog lacks one of the required terms. */
  static of(corpus: Corpus, scratch: Scratch, plan: Plan, amount?: Amount): Ranking | undefined {
    const ids = [...new Set(plan.required)].map((term) => corpus.termIds.get(term));
    if (ids.length === 0 || !ids.every((id) => id !== undefined)) return undefined;
    return new Ranking(corpus, scratch, plan, amount, ids);
  }

  /** The next row, or -1. A row may come twice. */
  next(): number {
    while (this.#place === this.#window.length) {
      const rows = this.#nextRows();
      if (rows.length === 0) return -1;
      this.#window = this.#order(rows);
      this.#place = 0;
    }
    return this.#window[this.#place++] as number;
  }

  /** For each row, what it costs: `Infinity` if it is another variety than was asked for, `undefined` if it breaks a constraint. */
  judge(rows: number[]): (number | undefined)[] {
    const { termIds, rowTerms } = this.#corpus;
    const has = (row: number, id: number | undefined): boolean =>
      rowTerms.at(row).some((term) => term >> COST_BITS === id);
    const own = this.#plan.required.filter((term) => !term.startsWith('>'));
    return this.#costs(rows).map((cost, at) => {
      const hasAll = (terms: string[]): boolean => terms.every((term) => has(rows[at] as number, termIds.get(term)));
      if (cost === Infinity || !hasAll(this.#plan.diets)) return undefined;
      return hasAll(own) ? cost : Infinity;
    });
  }

  #nextRows(): number[] {
    if (this.#lastRank === undefined) return [];
    const { text, rowsByRank } = this.#corpus;
    const ranks = text.find(this.#required, WINDOW, this.#lastRank);
    const isFirstOfSeveral = this.#lastRank < 0 && ranks.length === WINDOW;
    this.#lastRank = ranks[WINDOW - 1];
    return (isFirstOfSeveral ? this.#withWished(ranks) : ranks).map((rank) => rowsByRank[rank] as number);
  }

  /** Rows that grant the query's wishes may be far from the plainest, so the first window seeks them out. */
  #withWished(ranks: number[]): number[] {
    const { termIds, text } = this.#corpus;
    const wished = this.#plan.wishes
      .filter(({ cost }) => cost > COSTS.otherName)
      .sort((a, b) => b.cost - a.cost)
      .flatMap(({ term }) => termIds.get(term) ?? [])
      .slice(0, MOST_WISHES_SOUGHT);
    if (wished.length === 0) return ranks;
    const sought = wished.length > 1 ? [wished, ...wished.map((id) => [id])] : [wished];
    const further = sought.map((ids) => text.find([...this.#required, ...ids], WINDOW, this.#lastRank));
    return [...new Set(ranks.concat(...further))];
  }

  #costs(rows: number[]): number[] {
    const { termMarks } = this.#scratch;
    const marks = this.#marks;
    for (let at = 0; at < marks.length; at += 2) termMarks[marks[at] as number] = marks[at + 1] as number;
    const costs = rows.map((row) => this.#cost(row));
    for (let at = 0; at < marks.length; at += 2) termMarks[marks[at] as number] = 0;
    return costs;
  }

  #cost(row: number): number {
    const { costs, traits, rowTerms } = this.#corpus;
    const { termMarks } = this.#scratch;
    const { wishes, excluded, required, ceiling } = this.#plan;
    const rowTraits = traits[row] as number;
    if (rowTraits & excluded) return Infinity;
    let cost = costs[row] as number;
    let granted = 0;
    for (let at = rowTerms.starts[row] as number, end = rowTerms.starts[row + 1] as number; at < end; at++) {
      const term = rowTerms.values[at] as number;
      const mark = termMarks[term >> COST_BITS] as number;
      if (mark === 0) continue;
      cost -= term & COST_MASK;
      if (mark >= FIRST_WISH) granted |= 1 << (mark - FIRST_WISH);
    }
    for (let index = 0; index < wishes.length && index < MOST_WISHES; index++) {
      const wish = wishes[index] as Plan['wishes'][number];
      if (granted & (1 << index) || required.includes(wish.term)) continue;
      if (rowTraits & wish.rivals) return Infinity;
      cost += rowTraits & wish.hints ? COSTS.unsaid : wish.cost;
    }
    if (cost >= ceiling) return Infinity;
    // For a word that the lexicon lacks, a title that is nothing else is likelier to be that thing.
    return !this.#namesThing && rowTraits & trait('named') ? cost + COSTS.noHead : cost;
  }

  #order(candidates: number[]): number[] {
    const { aisleIds, popularity } = this.#corpus;
    const { aisleVotes, keys } = this.#scratch;
    const costs = this.#costs(candidates);
    const rows = candidates.filter((_, at) => costs[at] !== Infinity);
    for (const row of rows) (aisleVotes[aisleIds[row] as number] as number)++;
    let count = 0;
    candidates.forEach((row, at) => {
      const home = (COSTS.homeAisle * (aisleVotes[aisleIds[row] as number] as number)) / rows.length;
      const cost = (costs[at] as number) + this.#packCost(row) - home;
      if (cost < Infinity) keys[count++] = Math.round(cost * STEPS_PER_COST) * ROWS + row;
    });
    for (const row of rows) aisleVotes[aisleIds[row] as number] = 0;
    const sorted = keys.subarray(0, count).sort();
    return rows.some((row) => popularity[row])
      ? this.#popularFirst(sorted)
      : rows.map((_, at) => rowOf(sorted[at] as number));
  }

  #packCost(row: number): number {
    const { packs } = this.#corpus;
    if (!this.#amount) return 0;
    if (packs.fitsExactly(row, this.#amount)) return COSTS.exactPack;
    if (this.#plan.wantsExactSize && !this.#amount.isCount) return COSTS.otherSize;
    return packs.fallsShort(row, this.#amount) ? COSTS.packTooSmall : 0;
  }

  /** Among rows that are equally right, those whose packs are large enough come first, and then those that sell best. */
  #popularFirst(sorted: Float64Array): number[] {
    const { popularity, packs } = this.#corpus;
    let band = -Infinity;
    return Array.from(sorted, (key) => {
      const row = rowOf(key);
      if (costOf(key) > band + EQUALLY_RIGHT) band = costOf(key);
      return { row, band, isTooSmall: Number(this.#amount ? packs.fallsShort(row, this.#amount) : false) };
    })
      .sort(
        (a, b) =>
          a.band - b.band ||
          a.isTooSmall - b.isTooSmall ||
          (popularity[b.row] as number) - (popularity[a.row] as number),
      )
      .map(({ row }) => row);
  }
}
