import { readLexiconFile, splitList } from './lexicon-file.ts';

export interface Word {
  /** In lower case, without accents or a plural ending, in the lexicon's spelling. */
  stem: string;
  isPlural: boolean;
  isCapital: boolean;
  /** Commas and dashes start a new clause. What is in brackets comes last, so "plum (Roma) tomatoes" stays whole. */
  clause: number;
  inBrackets: boolean;
  followsAnd: boolean;
  /** Part of a name that ends in ® or ™. */
  isTrademark: boolean;
  /** The speller guessed it. */
  isGuess: boolean;
}

const PIECES = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*%?|[,;:()[\]|/®&+–—]| -|- /gu;
const BREAKS = new Set(',;:()[]|/–—- ');
const FIRST_BRACKET_CLAUSE = 1000;
const AND = new Set(['and', 'n', '&', '+']);
const SKIPPED = new Set(['of', 'the', 'a', 'an', 'de', 'di']);
/** These mean something else without their ending. */
const KEPT_WHOLE = new Set(['greens', 'bitters', 'sweets', 'crisps', 'thins', 'jellies']);
const LONGEST_TRADEMARK = 4;

/** Both numbers of a noun get one stem, which need not be a word: "cookie" and "cookies" give "cooky". */
function singular(word: string): string {
  if (word.length < 3 || KEPT_WHOLE.has(word)) return word;
  const bare = word.endsWith('s') && !word.endsWith('ss') ? word.slice(0, -1) : word;
  if (bare.length < 4 || !bare.endsWith('e')) return bare;
  if (bare.endsWith('ie')) return `${bare.slice(0, -2)}y`;
  return /(?:ch|sh|ss|x|...o)e$/.test(bare) ? bare.slice(0, -1) : bare;
}

const SPELLINGS = new Map(
  readLexiconFile('spellings').flatMap(({ text }) => {
    const [usual = '', ...others] = splitList(text).map(singular);
    return others.map((other) => [other, usual] as const);
  }),
);

export function stemOf(word: string): string {
  const stem = singular(word);
  return SPELLINGS.get(stem) ?? stem;
}

export function isNumeric(stem: string): boolean {
  return stem.charCodeAt(0) <= 57;
}

const PERCENT = /\b(\d+|one|two) ?(?:per ?cent\b|%)/gi;
const LEAN_TO_FAT = /\b([7-9]\d)\/(\d\d?)\b/g;
const SPELLED: Record<string, string> = { one: '1', two: '2' };
const DOTTED = /\b(?:[A-Z]\.)+[A-Z\d]\b/g;

/** "Two percent" is "2%", and "80/20" is meat that is 80% lean. */
export function withPercentSigns(text: string): string {
  return text
    .replace(PERCENT, (_, number: string) => `${SPELLED[number.toLowerCase()] ?? number}%`)
    .replace(LEAN_TO_FAT, (ratio, lean, fat) => (Number(lean) + Number(fat) === 100 ? `${lean}%` : ratio));
}

function simplified(text: string): string {
  const plain = /[^ -~]/.test(text)
    ? text
        .replaceAll('™', '®')
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
    : text;
  return withPercentSigns(plain)
    .replace(DOTTED, (letters) => letters.replaceAll('.', ''))
    .replace(/#(?=\d)/g, ' no ')
    .replace(/['’`]|\b(w)\/(o\b)?/gi, (_, w, o) => (w ? (o ? 'without ' : 'with ') : ''));
}

export function readWords(text: string): Word[] {
  const words: Word[] = [];
  const bracketed: Word[] = [];
  let clause = 0;
  let bracketClause = FIRST_BRACKET_CLAUSE;
  let depth = 0;
  let followsAnd = false;
  for (const piece of simplified(text).match(PIECES) ?? []) {
    const lower = piece.toLowerCase();
    if (AND.has(lower)) followsAnd = true;
    else if (piece === '®') {
      if (words.length <= LONGEST_TRADEMARK) for (const word of words) word.isTrademark = true;
    } else if (BREAKS.has(piece[0] as string)) {
      if (piece === '(' || piece === '[') depth++;
      if (depth > 0) bracketClause++;
      else clause++;
      if (piece === ')' || piece === ']') depth = Math.max(0, depth - 1);
    } else if (!SKIPPED.has(lower)) {
      (depth > 0 ? bracketed : words).push({
        // "Eggs x6" gives a count.
        stem: stemOf(/^x\d+$/.test(lower) ? lower.slice(1) : lower),
        isPlural: lower.endsWith('s'),
        isCapital: piece !== lower,
        clause: depth > 0 ? bracketClause : clause,
        inBrackets: depth > 0,
        followsAnd,
        isTrademark: false,
        isGuess: false,
      });
      followsAnd = false;
    }
  }
  return bracketed.length > 0 ? words.concat(bracketed) : words;
}

export function stemsOf(text: string): string[] {
  return readWords(text).map((word) => word.stem);
}
