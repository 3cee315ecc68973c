import { findHead } from './head.ts';
import { familyOf } from './kinds.ts';
import { lexicon } from './lexicon.ts';
import { type Phrase, readPhrases, wordsOf } from './phrases.ts';
import { namesSomething, takeQuantities } from './quantities.ts';
import type { Word } from './words.ts';

const MOST_CHOICES = 5;

export function splitAt(phrases: Phrase[], starts: (phrase: Phrase, previous: Phrase) => boolean): Phrase[][] {
  const parts: Phrase[][] = [];
  phrases.forEach((phrase, at) => {
    if (at === 0 || starts(phrase, phrases[at - 1] as Phrase)) parts.push([]);
    parts.at(-1)?.push(phrase);
  });
  return parts;
}

export function dietsIn(phrases: Phrase[]): Phrase[] {
  return phrases.filter(({ entry }) => entry?.role === 'diet');
}

function isOr({ key, after }: Phrase): boolean {
  return key === 'or' && !after;
}

/**
 * Gives a choice the noun of a later one: "chicken or vegetable stock" offers chicken stock, but "butter or olive oil"
 * does not offer butter oil. Nothing where the choice stands by itself.
 */
function complete(choice: Phrase[], later: Phrase[]): Phrase[] | undefined {
  const laterHead = findHead(later);
  if (!laterHead) return choice.some(namesSomething) ? undefined : [...choice, ...later.slice(-1)];
  const tail = later.slice(laterHead.at);
  const words = wordsOf(later.slice(0, laterHead.at + 1));
  const noun = words.at(-1) as Word;
  const food = findHead(choice)?.entry;
  const diets = dietsIn(choice);
  if (diets.length > 0 && !food) return [...choice, ...tail];
  const joined = readPhrases([...wordsOf(choice), noun].map((word) => ({ ...word, clause: noun.clause })));
  const shared = [...diets, ...joined, ...tail.slice(1)];
  const formsName = joined.some(({ stems }) => stems.length > 1 && stems.at(-1) === noun.stem);
  if (!food) {
    // In "red or green onions", one colour takes the place of the other.
    const inName = wordsOf(tail.slice(0, 1));
    const group = lexicon.entry(inName[0]?.stem ?? '')?.kind;
    if (formsName) return shared;
    const isRival = group && inName.length > 1 && choice.some(({ entry }) => entry?.kind === group);
    return [...choice, ...(isRival ? [...readPhrases(inName.slice(1)), ...tail.slice(1)] : tail)];
  }
  const rival = findHead(readPhrases(words.slice(0, -1)))?.entry;
  if (words.length === 1 || choice.some(({ stems }) => stems.includes(noun.stem))) return undefined;
  if (formsName || !rival) return formsName ? shared : undefined;
  const isLikeRival = familyOf(rival.kind) === familyOf(food.kind) || tail[0]?.stems.length === 1;
  const isOneWord = wordsOf(choice.filter(namesSomething)).length === 1;
  return isOneWord && isLikeRival && laterHead.entry.kind !== food.kind ? shared : undefined;
}

/** The rest of "guanciale, pancetta, or bacon". A remark such as "plus more" ends the list. */
function otherChoices(remarks: Phrase[][]): Phrase[][] {
  const end = remarks.findIndex(([first]) => first?.after && !first.first.inBrackets);
  const clauses = remarks.filter(([first], at) => end < 0 || at < end || first?.first.inBrackets);
  return clauses.slice(0, clauses.findLastIndex((clause) => clause.some(isOr)) + 1).filter((clause) => {
    const isListed = !clause[0]?.first.inBrackets && !clause.some(({ entry }) => entry?.role === 'method');
    return (isListed || isOr(clause[0] as Phrase)) && findHead(clause);
  });
}

/** "White fish, such as cod" is best met by cod. */
function example(name: Phrase[], remarks: Phrase[][]): Phrase[][] {
  const said = [name, ...remarks].flat().filter(({ after }) => after === 'such' || after === 'preferably');
  const general = said.length > 0 && findHead(name)?.entry;
  const sort = general && said.find(({ entry }) => entry !== general && entry?.isSortOf(general));
  const kept = name.filter(({ entry, after }) => !after && (entry?.role === 'diet' || entry?.kind === 'state'));
  return sort ? [[...kept, { ...sort, after: undefined }]] : [];
}

/** The things that would do, the likeliest first. */
export function choicesOf(name: Phrase[], remarks: Phrase[][]): Phrase[][] {
  const parts = [name, ...otherChoices(remarks)].flatMap((each) => splitAt(each, isOr));
  if (parts.length <= 1) return [...example(name, remarks), ...parts];
  const choices = parts
    .map((part) => takeQuantities(part.filter(({ key }) => key !== 'or')).rest)
    .filter((part) => part.length > 0)
    .slice(0, MOST_CHOICES);
  const [first = []] = choices;
  // A diet that the first choice names holds for them all, unless it stands alone: "unsalted or salted butter".
  const diets = first.some(namesSomething) ? dietsIn(first) : [];
  const completed = [...choices];
  for (let at = choices.length - 2; at >= 0; at--) {
    const choice = choices[at] as Phrase[];
    completed[at] = complete(choice, completed[at + 1] as Phrase[]) ?? choice;
  }
  return completed.map((choice) => [...diets, ...choice]);
}
