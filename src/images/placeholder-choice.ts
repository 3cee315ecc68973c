import type { PackName } from './placeholder-packs.ts';
import { ALCOHOL, ANYTHING, FOODS, INGREDIENTS, NON_FOODS, PACKAGED } from './placeholder-words.ts';

export interface Subject {
  title: string;
  /** A path, `A > B > C`. */
  category?: string;
}

export type Kind = 'ingredient' | 'food' | 'alcohol' | 'nonFood';

export interface Picture {
  kind: Kind;
  emoji: string;
  /** With a pack, the emoji is on its label. */
  pack?: PackName;
}

const LONGEST_PHRASE = 3;

/** Only has to be the same for a word and its plural. */
function stem(word: string): string {
  return word
    .replace(/(?<=[^s])s$/, '')
    .replace(/(?<=..)(ie|y)$/, 'i')
    .replace(/(?<=o|ch|sh|x)e$/, '');
}

function wordsOf(text: string): string[] {
  const plain = text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('&', ' and ');
  return (plain.match(/[a-z]+/g) ?? []).map(stem);
}

const PICTURES = new Map<string, Picture>();

function learn(phrases: string, picture: Picture): void {
  for (const phrase of phrases.split(' ')) PICTURES.set(wordsOf(phrase).join(' '), picture);
}

const TABLES = { ingredient: INGREDIENTS, food: FOODS, alcohol: ALCOHOL, nonFood: NON_FOODS };
for (const kind of Object.keys(TABLES) as Kind[]) {
  for (const [emoji, phrases] of Object.entries(TABLES[kind])) learn(phrases, { kind, emoji });
}
for (const [pack, { words, label }] of Object.entries(PACKAGED)) {
  learn(words, { kind: 'food', emoji: label, pack: pack as PackName });
}

/** Every emoji that a picture may use. */
export const EMOJI = new Set([ANYTHING, ...Array.from(PICTURES.values(), ({ emoji }) => emoji)]);

/** From the last word backwards, since English puts the head word last. The longest phrase wins. */
function picturesIn(text: string): Picture[] {
  const words = wordsOf(text);
  const found: Picture[] = [];
  for (let end = words.length; end > 0; end--) {
    if (words[end] === 'free' || words[end - 2] === 'no' || words[end - 2] === 'without') continue;
    let picture: Picture | undefined;
    for (let start = Math.max(0, end - LONGEST_PHRASE); start < end; start++) {
      picture ??= PICTURES.get(words.slice(start, end).join(' '));
    }
    if (picture) found.push(picture);
  }
  return found;
}

function isIngredient({ kind }: Picture): boolean {
  return kind === 'ingredient';
}

function isFood(picture: Picture): boolean {
  return isIngredient(picture) || picture.kind === 'food';
}

/** The aisle rules out a wrong sense of a word: "Chicken Dinner" among the dog food. */
function belongsIn(aisle: Picture, picture: Picture): boolean {
  if (picture.kind === 'alcohol' && aisle === PICTURES.get('beverage')) return true;
  return isFood(aisle) ? isFood(picture) : picture.kind === aisle.kind;
}

/** A tomato may be fresh, in a can, or only the flavour of a soup. */
function formOf(ingredient: Picture, title: string, path: string[]): Picture {
  const stated = /\b(?:can|canned|frozen)\b/i.exec(title)?.[0].replace(/^can$/i, 'canned');
  const notFresh = path.filter((name) => !/\bfresh\b/i.test(name));
  const packed = [stated ?? '', ...notFresh].flatMap(picturesIn).find(({ pack }) => pack);
  // An empty plate says less than the ingredient does.
  const aisle = picturesIn(path[0] ?? '').filter((picture) => picture !== PICTURES.get('meal'));
  const [dish] = aisle.some(({ pack, kind }) => pack || kind === 'ingredient') ? [] : aisle;
  return dish ?? (packed ? { ...packed, emoji: ingredient.emoji } : ingredient);
}

/** The picture for the title's head word, else for the category. */
export function choosePicture({ title, category = '' }: Subject): Picture {
  const path = category.split('>').reverse();
  const [aisle] = path.flatMap(picturesIn);
  // The first clause holds the head word: "Tuna in Water" is tuna.
  const named = title
    .split(/[,(]|\s(?:with|in|for|on)\s/i)
    .flatMap(picturesIn)
    .filter((picture) => !aisle || belongsIn(aisle, picture));
  const head = named[0] ?? aisle ?? { kind: 'nonFood', emoji: ANYTHING };
  if (isIngredient(head)) return formOf(head, title, path);
  const content = head.pack && named.find(isIngredient);
  return content ? { ...head, emoji: content.emoji } : head;
}
