import { findHead } from './head.ts';
import { FLAVOURS, familyOf, MADE, PERISHABLE } from './kinds.ts';
import type { Entry } from './lexicon.ts';
import { readLexiconFile, splitList } from './lexicon-file.ts';
import { type Phrase, readPhrases } from './phrases.ts';
import { readWords, stemsOf } from './words.ts';

/** `pantry` is anything that is known not to be fresh. */
export type State = 'fresh' | 'frozen' | 'canned' | 'dried' | 'pantry';
export type Realm = 'food' | 'nonfood' | 'pet' | 'baby';

const SIGNS = new Map<string, string[]>();
for (const { section, text } of readLexiconFile('aisles')) {
  SIGNS.set(section, [...(SIGNS.get(section) ?? []), ...splitList(text).map(padded)]);
}

/** A kind that makes up this share of an aisle is at home there. */
const USUAL_SHARE = 0.1;
const WORST_MISFIT = 16;
/** With fewer titles than this, an aisle is known by its name alone. */
const ENOUGH_TITLES = 8;

const KEPT = ['canned', 'dried'] as const;
/** Titles of these kinds often give only a flavour. */
const FLAVOURED = new Set(['drink', 'alcohol', 'yogurt', 'sweet', 'dessert', 'cereal']);

function padded(text: string): string {
  return ` ${stemsOf(text).join(' ')} `;
}

function says(level: string | undefined, sign: string): boolean {
  const isWholeName = SIGNS.get(`${sign} alone`)?.includes(level ?? '');
  return isWholeName || (SIGNS.get(sign)?.some((words) => level?.includes(words)) ?? false);
}

function stateOf(levels: string[]): State | undefined {
  const anySays = (sign: string): boolean => levels.some((level) => says(level, sign));
  if (anySays('frozen')) return 'frozen';
  const leaf = levels.at(-1) ?? '';
  const leafSays = (sign: string): boolean => says(leaf, sign);
  if (/ (fresh|produce) /.test(leaf) && !['pantry', 'canned', 'dried'].some(leafSays)) return 'fresh';
  const kept = KEPT.find(leafSays) ?? KEPT.find(anySays);
  if (kept) return kept;
  if (anySays('spices') && !says(levels[0], 'fresh')) return 'dried';
  if (anySays('pantry')) return 'pantry';
  return anySays('fresh') ? 'fresh' : undefined;
}

/** One of the grocer's categories, as its name and the titles in it describe it. No taxonomy is assumed. */
export class Aisle {
  readonly id: number;
  /** The words of its whole path. */
  readonly stems: string[];
  /** The name of each level of its path, as stems. */
  readonly names: string[];
  readonly state: State | undefined;
  readonly #namedFood: Entry | undefined;
  readonly #namedRealm: Realm | undefined;
  readonly #isNamedFlavoured: boolean;
  readonly #counts = new Map<string, number>();
  #titles = 0;
  #namedFoodTitles = 0;
  #largestCount = 0;
  #madeTitles = 0;

  constructor(id: number, path: string) {
    const names = splitList(path, /[>|»]|\s\/\s/);
    const ignored = SIGNS.get('ignore') ?? [];
    const levels = names.map((name) => ignored.reduce((level, words) => level.replace(words, ' '), padded(name)));
    this.id = id;
    this.stems = [...new Set(stemsOf(path))];
    this.names = names.map((name) => stemsOf(name).join(' '));
    this.state = stateOf(levels);
    this.#namedRealm = (['pet', 'nonfood', 'baby'] as const).find((realm) =>
      levels.some((level) => says(level, realm)),
    );
    const foods = readPhrases(readWords(names.at(-1) ?? '')).filter((phrase) => phrase.entry?.role === 'food');
    this.#isNamedFlavoured = foods.length > 0 && foods.every(({ entry }) => FLAVOURED.has(entry?.kind ?? ''));
    this.#namedFood =
      foods.every((food) => food.entry?.kind === 'baby') || foods.length === 1 ? foods[0]?.entry : undefined;
  }

  get realm(): Realm {
    return this.#namedRealm ?? (this.#isMostly(this.#counts.get('nonfood') ?? 0) ? 'nonfood' : 'food');
  }

  /** The one food that it is named after and full of, if any: what a product here is when its title does not say. */
  get food(): Entry | undefined {
    const isBorneOut = this.#titles < ENOUGH_TITLES || this.#namedRealm || this.#namedFoodTitles > 0.3 * this.#titles;
    return isBorneOut ? this.#namedFood : undefined;
  }

  learn(title: Phrase[]): void {
    const head = findHead(title, { misfit: () => 0 });
    // A name with two senses is settled by the aisle, and so cannot speak for it.
    if (!head || (title[head.at] as Phrase).senses.length > 1) return;
    const { kind } = head.entry;
    const count = (this.#counts.get(familyOf(kind)) ?? 0) + 1;
    this.#counts.set(familyOf(kind), count);
    this.#largestCount = Math.max(this.#largestCount, count);
    this.#titles++;
    if (this.#namedFood && head.entry.isSortOf(this.#namedFood)) this.#namedFoodTitles++;
    if (MADE.has(kind)) this.#madeTitles++;
  }

  /** From 0, for a kind of food that is common here, to `WORST_MISFIT`. */
  readonly misfit = (kind: string): number => {
    if (this.#namedRealm) return familyOf(kind) === 'nonfood' ? 0 : WORST_MISFIT;
    const share = ((this.#counts.get(familyOf(kind)) ?? 0) + 0.3) / (this.#titles + 3);
    // A whole department has some of everything.
    const narrowness = Math.max(0, Math.min(1, (3 * (this.#largestCount + 3)) / (this.#titles + 3) - 0.6));
    return share >= USUAL_SHARE
      ? 0
      : Math.round(narrowness * Math.min(WORST_MISFIT, 5 * Math.log(USUAL_SHARE / share)));
  };

  /** Whether a title that names only this kind of food names a flavour or a scent, as "Lemon" does among the sodas. */
  takesAsFlavour(kind: string): boolean {
    if (this.realm !== 'food') return familyOf(kind) !== 'nonfood';
    if (this.#isNamedFlavoured && (kind === 'produce' || kind === 'herb')) return true;
    const isOut = FLAVOURS.has(kind)
      ? this.misfit(kind) > 0
      : PERISHABLE.has(kind) && this.misfit(kind) > WORST_MISFIT / 2;
    return isOut && this.state !== 'fresh' && this.#isMostly(this.#madeTitles);
  }

  #isMostly(count: number): boolean {
    return this.#titles >= ENOUGH_TITLES && count > 0.7 * this.#titles;
  }
}
