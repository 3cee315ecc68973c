import { findMeasures } from '../catalog/measure.ts';
import { choicesOf, splitAt } from './choices.ts';
import { findHead } from './head.ts';
import { lexicon } from './lexicon.ts';
import { type Amount, amountOfMeasure } from './packs.ts';
import { type Phrase, readPhrases } from './phrases.ts';
import { amountOf, isContainer, namesSomething, takeQuantities } from './quantities.ts';
import { withoutRequest } from './requests.ts';
import { withoutMeasures } from './titles.ts';
import { readWords, type Word, withPercentSigns } from './words.ts';

export interface Line {
  /** The things that would do, in the order that the line gives them. */
  choices: Phrase[][];
  /** The query as one name, where its commas may be those of a product's title: "Vinegar, Red Wine". */
  title: Phrase[] | undefined;
  amount: Amount | undefined;
  /** It starts with a quantity, so it names an ingredient and its stray words may be passed over. */
  isRecipe: boolean;
}

const PART_OF =
  /^(?:(?! or )[^,(])*?\b(?:juice|zest|rind|peel|seeds|leaves|stems|kernels|flesh|pulp|whites?|yolks?|squeeze) (?:of|from) (?!concentrate)/i;
const BEFORE_OF = /^(?:an? )?(?!rib )(\w+) of /i;
const HEDGES = new Set(['or', 'preferably', 'ideally', 'if', 'such', 'substitute']);

/** The words of a line without its weights and volumes, and the first of those. */
export function splitMeasure(query: string): { words: Word[]; text: string; measure: Amount | undefined } {
  const text = withPercentSigns(withoutRequest(query))
    .replace(/[¼-¾⅐-⅞]/g, (fraction) => ` ${fraction.normalize('NFKD')}`)
    .replaceAll('⁄', '/')
    .replace(/\s+/g, ' ')
    .replace(/(?<=[a-z]{2}|\dg) ?\/ ?(?=\d)/gi, ' ')
    .replace(/\band\/or\b/gi, 'or');
  const measures = findMeasures(text);
  const [first] = measures;
  const measure = amountOfMeasure(first);
  const rest = withoutMeasures(text, measures)
    .replace(PART_OF, '1 ')
    .replace(/(?<=\d)[/.,–-](?=\d)/g, ' ');
  // The measure leaves a number behind, so that what follows still reads as a unit: "28 oz can".
  const isCounted = (first && first.start < 2) || isContainer(BEFORE_OF.exec(text)?.[1] ?? '');
  return { words: readWords(isCounted ? `1 ${rest}` : rest), text, measure };
}

const BINDING_ROLES = new Set(['variety', 'claim', 'filler']);

/** Of the remarks after the name, those that still say what to buy: "butter, unsalted", "pasta (gluten-free)". */
function bindingNotes(clause: Phrase[], place: number): Phrase[] {
  const hedge = clause.findIndex(({ key, after }) => HEDGES.has(key) || HEDGES.has(after ?? ''));
  // After "washed", "dried" is what the cook does.
  const mayDescribe = place === 0 || !clause.some(({ key }) => key === 'dried' || key === 'frozen');
  const isBare =
    mayDescribe && hedge < 0 && clause.every(({ entry, after }) => !after && BINDING_ROLES.has(entry?.role ?? ''));

  // "Vegetarians can substitute vegetable stock" is advice to others.
  const isAdvice = clause.some(({ key }) => key === 'substitute' || key === 'use') && clause[0]?.last.isPlural;
  const isDiet = ({ entry, key, stems }: Phrase, at: number): boolean =>
    entry?.role === 'diet' &&
    !isAdvice &&
    (hedge < 0 || at < hedge) &&
    (lexicon.entry(key) !== undefined || lexicon.entry(stems.join(' '))?.role === 'food');
  const binds = (phrase: Phrase, at: number): boolean =>
    isDiet(phrase, at) || (!phrase.entry && phrase.key.endsWith('%'));
  return (isBare ? clause : clause.filter(binds)).map((phrase) => ({ ...phrase, after: undefined }));
}

function isRemark(clause: Phrase[]): boolean {
  return clause.some(
    ({ entry, key, after }, at) =>
      (at === 0 && after) || key === 'or' || key === 'optional' || entry?.role === 'method',
  );
}

export function readLine(words: Word[], text: string, measure: Amount | undefined): Line {
  const all = readPhrases(words);
  const taken = takeQuantities(all);
  // The number in "7 Up" is no quantity.
  const isName =
    taken.quantity.length === 1 && !measure && !findHead(taken.rest) && all.length === 2 && !all[1]?.last.isPlural;
  const { quantity, rest } = isName ? { quantity: [], rest: all } : taken;
  const clauses = splitAt(rest, (phrase, previous) => phrase.first.clause !== previous.last.clause);
  const open = clauses.filter((clause) => !clause[0]?.first.inBrackets);
  const named = open.findIndex((clause) =>
    clause.some((phrase) => namesSomething(phrase) && (phrase.entry || phrase.last.isPlural) && !phrase.after),
  );
  const end = 1 + (named >= 0 ? named : open.findIndex((clause) => clause.some(namesSomething))) || clauses.length;
  const remarks = clauses.slice(end);

  const notes = remarks.flatMap(bindingNotes);
  const isRecipe = quantity.length > 0;
  const mayBeTitle = !isRecipe && remarks.length > 0 && !remarks.some(isRemark);
  return {
    choices: choicesOf(clauses.slice(0, end).flat(), remarks).map((choice) => [...notes, ...choice]),
    title: mayBeTitle ? rest : undefined,
    amount: measure ?? amountOf(text, quantity),
    isRecipe,
  };
}
