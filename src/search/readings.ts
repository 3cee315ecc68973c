import { dietsIn } from './choices.ts';
import { withSense } from './folds.ts';
import { findHead, type Head } from './head.ts';
import { MADE, NOT_GROCERIES, PERISHABLE } from './kinds.ts';
import { readLexiconFile, splitList } from './lexicon-file.ts';
import { aisleTerm } from './listing.ts';
import { type Phrase, readPhrases, wordsOf } from './phrases.ts';
import { Plan, planMentions, planThing } from './plan.ts';
import type { Line } from './recipe-line.ts';
import { Rewrites } from './rewrites.ts';
import { NOT_GROCERY_TRAITS, trait } from './weights.ts';
import { isNumeric, stemsOf } from './words.ts';

const [ALWAYS, ALONE, OTHERWISE] = ['always', 'alone', 'otherwise'].map((wanted) => {
  const rewrites = new Rewrites();
  for (const { section, text } of readLexiconFile('shopping')) {
    const [names, bought] = text.split('>');
    if (section === wanted) for (const name of splitList(names)) rewrites.add(name, splitList(bought));
  }
  return rewrites;
}) as [Rewrites, Rewrites, Rewrites];

/** Diets and asides are set apart, since they do not survive being read again. */
function rewrite(phrases: Phrase[], rewrites: Rewrites): Phrase[][] {
  const isName = ({ after, entry }: Phrase): boolean => !after && entry?.role !== 'diet';
  return rewrites
    .apply(wordsOf(phrases.filter(isName)))
    .map((words) => [...phrases.filter((phrase) => !isName(phrase)), ...readPhrases(words)]);
}

/** Foods that could be anything without the word before them. */
const VAGUE = new Set(
  stemsOf('sauce paste powder seasoning spice mix extract syrup seed berry fruit liqueur dressing juice'),
);

function isUnknown({ entry, key, after }: Phrase): boolean {
  return !entry && !after && !isNumeric(key);
}

/** One thing that a query asks for, and the ever looser ways to read it. */
class Reading {
  readonly #phrases: Phrase[];
  readonly #head: Head | undefined;
  readonly #isRecipe: boolean;

  constructor(phrases: Phrase[], isRecipe: boolean) {
    this.#phrases = phrases;
    this.#isRecipe = isRecipe;
    this.#head = findHead(phrases);
    const head = this.#head;
    // "2 cups diced fresh tomatoes" are not the canned product.
    if (head?.entry.kind === 'preserve' && phrases.some(({ key }) => key === 'fresh' || key === 'ripe')) {
      head.entry = head.entry.lineage[1] ?? head.entry;
    }
  }

  itself(): Plan[] {
    if (this.#head) return [planThing(this.#phrases, this.#head)];
    const cut = this.#phrases.findLastIndex(({ entry }) => entry?.role === 'cut');
    const entry = this.#phrases[cut]?.entry;
    if (!entry) return [];
    const usual = this.#reread(ALONE).filter((reading) => reading.#head);
    return [...usual.flatMap((reading) => reading.itself()), planThing(this.#phrases, { entry, at: cut, also: [] })];
  }

  /** The same words with another sense or another noun: "biscuits" as cookies, "ice cream vanilla". */
  otherSenses(): Plan[] {
    return this.#phrases.flatMap((phrase, at) =>
      phrase.senses
        .filter((entry) => entry.role === 'food' && !phrase.after && entry !== this.#head?.entry)
        .filter((entry) => at === this.#head?.at || (!this.#isRecipe && MADE.has(entry.kind)))
        .map((entry) => planThing(this.#phrases.with(at, withSense(phrase, entry)), { entry, at, also: [] })),
    );
  }

  /** What a cook would buy instead: any potato for a Yukon Gold, a lemon for its juice. */
  standIns(): Plan[] {
    const head = this.#head;
    const parent = head?.entry.marks.includes('~') ? head.entry.lineage[1] : undefined;
    const plans = this.#reread(OTHERWISE).flatMap((reading) => reading.itself());
    return head && parent ? [...plans, planThing(this.#phrases, head, parent)] : plans;
  }

  get namesFood(): boolean {
    return this.#head !== undefined;
  }

  #reread(rewrites: Rewrites): Reading[] {
    return rewrite(this.#phrases, rewrites).map((phrases) => new Reading(phrases, false));
  }

  /** Without words that nothing matches, where they can only describe the food: a brand, or "windfall" in a recipe. */
  withoutStrayWords(): Reading[] {
    const at = this.#head?.at ?? -1;
    const foods = this.#phrases.filter(({ entry, after }) => entry?.role === 'food' && !after);
    const only = foods.length === 1 ? this.#head?.entry : undefined;
    const isStray = (phrase: Phrase, index: number): boolean => {
      const isGuess = phrase.first.isGuess && phrase.entry?.role !== 'diet' && this.#isRecipe && index !== at;
      if (index < at && phrase.entry?.kind === 'nonfood' && (this.#isRecipe || phrase.first.isCapital))
        return !NOT_GROCERIES.has(this.#head?.entry.kind ?? '');
      if (!(isUnknown(phrase) || isGuess) || /^non|less$/.test(phrase.key)) return false;
      if (phrase.key.startsWith('un') && !this.#isRecipe) return false;
      if (/...(?:ed|ly|ing)$/.test(phrase.key)) return this.#isRecipe || index < at;
      // The word is all that says which sauce, or what the jam is made of.
      if (only && (VAGUE.has(only.key) || (only.marks.includes('+') && !phrase.first.isCapital))) return false;
      return index < at && (this.#isRecipe || (phrase.first.isCapital && !this.#phrases[at]?.first.isCapital));
    };
    const kept = this.#phrases.filter((phrase, index) => !isStray(phrase, index));
    return kept.length < this.#phrases.length && kept.length > 0 ? [new Reading(kept, this.#isRecipe)] : [];
  }

  /** "Salt and pepper" is two things. */
  parts(): Reading[] {
    const at = this.#phrases.findIndex(({ first, after }, index) => index > 0 && first.followsAnd && !after);
    if (at < 0) return [];
    const parts = [this.#phrases.slice(0, at), this.#phrases.slice(at)];
    return parts.map((part) => new Reading([...dietsIn(this.#phrases), ...part], this.#isRecipe));
  }

  /** The parts, where they are plainly two things: "salt and pepper", but not "salt and vinegar crisps". */
  separated(): Reading[] {
    const parts = this.parts();
    const isOneFood = (part: Reading): boolean =>
      part.#phrases.filter(({ entry, after }) => !after && (!entry || entry.role === 'food')).length === 1;
    const [first, second] = parts.map((part) => (isOneFood(part) ? part.#head?.entry.kind : undefined));
    return first && first === second && (first === 'spice' || this.#isRecipe) ? parts : [this];
  }

  mentions(): Plan {
    const plan = planMentions(this.#phrases);
    if (this.#isRecipe && !NOT_GROCERIES.has(this.#head?.entry.kind ?? '')) {
      plan.excluded = NOT_GROCERY_TRAITS;
    }
    return plan;
  }

  /**
   * Mentions are all there is to go by for a brand or a word that the lexicon lacks. For a plain food they would
   * answer "rhubarb" with rhubarb pie.
   */
  names(): Plan[] {
    const head = this.#head;
    const plan = this.mentions();
    if (!head || NOT_GROCERIES.has(head.entry.kind)) return [plan];
    const hasOwnNoun = this.#phrases.some((phrase, at) => at > head.at && isUnknown(phrase));
    if (hasOwnNoun && PERISHABLE.has(head.entry.kind)) plan.excluded |= trait('pet');
    const foods = this.#phrases.filter(({ entry }) => entry?.role === 'food');
    const isProperName = foods.length > 1 && foods.every(({ first }) => first.isCapital);
    if (isProperName) plan.excluded |= trait('pet');
    return hasOwnNoun || (isProperName && !this.#isRecipe) || (!this.#isRecipe && this.#phrases.some(isUnknown))
      ? [plan]
      : [];
  }

  /** "Produce", "frozen meals": the name of a category. */
  aisle(): Plan[] {
    const plan = new Plan();
    plan.required.push(aisleTerm(`=${this.#phrases.flatMap(({ stems }) => stems).join(' ')}`));
    if (this.#isRecipe || dietsIn(this.#phrases).length > 0) return [];
    // "Meat" and "dairy" are common in titles without being what they sell.
    return this.#phrases.length === 1 && this.#phrases[0]?.entry ? [plan, ...this.aisleWords()] : [plan];
  }

  /** Part of a category's name. Never a food, since "Butter & Eggs" may have no eggs. */
  aisleWords(): Plan[] {
    const plan = new Plan();
    for (const { key, stems, entry } of this.#phrases) {
      if (entry?.role === 'diet') plan.wantDiet(key);
      else plan.required.push(...stems.map(aisleTerm));
    }
    return this.#isRecipe || this.#head ? [] : [plan];
  }
}

function readingsOf(lines: Line[]): Reading[] {
  return lines.flatMap(({ choices, isRecipe }) =>
    choices.flatMap((choice) => new Reading(rewrite(choice, ALWAYS)[0] ?? choice, isRecipe).separated()),
  );
}

export interface Attempts {
  /** From the most literal. The first that the store has anything for is the answer. */
  ways: Iterable<Plan[]>;
  /** What follows the thing itself: products made from it, flavoured with it or used on it. */
  related(): Plan[];
}

export function attemptsAt(lines: Line[], respelled: () => Line[]): Attempts {
  const readings = readingsOf(lines);
  return {
    ways: waysToRead(lines, readings, respelled),
    related: () => readings.map((reading) => reading.mentions().insisting()),
  };
}

function* waysToRead(lines: Line[], readings: Reading[], respelled: () => Line[]): Generator<Plan[]> {
  const titles = lines.flatMap(({ title }) => (title ? new Reading(title, false) : []));
  yield titles.flatMap((title) => title.itself());
  yield titles.flatMap((title) => title.names());
  yield readings.flatMap((reading) => reading.itself());
  const corrected = readingsOf(respelled());
  yield corrected.flatMap((reading) => reading.itself());
  yield readings.flatMap((reading) => reading.otherSenses());
  yield [...readings, ...corrected].flatMap((reading) => (reading.namesFood ? reading.standIns() : []));
  yield readings.flatMap((reading) => reading.aisle());
  yield readings.flatMap((reading) => reading.names());
  yield corrected.flatMap((reading) => reading.names());
  const parts = readings.flatMap((reading) => reading.parts());
  const looser = [...parts, ...[...readings, ...parts].flatMap((reading) => reading.withoutStrayWords())];
  yield looser.flatMap((reading) => reading.itself());
  yield [...readings, ...looser].flatMap((reading) => reading.standIns());
  yield readings.flatMap((reading) => reading.aisleWords());
}
