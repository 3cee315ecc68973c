import type { Item } from './item.ts';
import { findMeasures, parseMeasure, sameAmount } from './measure.ts';

/** Letter case, accents, apostrophes and punctuation do not make a brand or a size another one. */
function comparable(text: string): string {
  const letters = text.normalize('NFD').replace(/[\p{M}'’]/gu, '');
  return ` ${letters
    .toLowerCase()
    .replaceAll('&', ' and ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

function mentions(title: string, part: string): boolean {
  return comparable(title).includes(comparable(part));
}

const LEGAL_NAME = /^the\s+|(?:[\s,]+(?:inc|llc|ltd|limited|corp|co|company|gmbh|brands?)\.?){1,3}$/gi;

/** The title with the brand, once. */
export function brandedTitle({ title, brand }: Item): string {
  if (!brand || title.startsWith(`${brand} `) || mentions(title, brand.replace(LEGAL_NAME, ''))) return title;
  if (/^(generic|unbranded|none|no brand|n\/?a|-)$/i.test(brand)) return title;
  const joined = (text: string): string => comparable(text).replaceAll(' ', '');
  return brand.length > 4 && joined(title).startsWith(joined(brand)) ? title : `${brand} ${title}`;
}

/** A title that describes the item by itself: agents' carts show nothing else. */
export function fullTitle(item: Item): string {
  const title = brandedTitle(item);
  return !item.size || statesSize(title, item.size) ? title : `${title} (${item.size})`;
}

/** "Half Gallon" as "0.5 gallon", and "2 Dozen" as "24 ct". */
function inFigures(text: string): string {
  return text.replace(
    /(?:(\bhalf|[\d./½]{1,9})[ -]?|\b)(dozen|gallon|quart|pint)\b/gi,
    (all, given = '1', unit: string) => {
      const count = /half/i.test(given) ? 0.5 : Number(given);
      if (Number.isNaN(count)) return all;
      return /dozen/i.test(unit) ? `${count * 12} ct` : `${count} ${unit}`;
    },
  );
}

function statesSize(title: string, size: string): boolean {
  const measure = parseMeasure(inFigures(size));
  if (!measure) return mentions(title, size);
  // "12 oz" on a drink and "12 fl oz" are the same size.
  const isOunces = (label: string): boolean => label.endsWith('oz');
  return findMeasures(inFigures(title)).some(
    (stated) =>
      sameAmount(stated, measure) ||
      (stated.value === measure.value && isOunces(stated.unit.label) && isOunces(measure.unit.label)),
  );
}

/** A weighed item's size may be a grade, such as "Jumbo". One that is an amount gives way to the weight that is sold. */
export function weighedTitle(item: Item): string {
  const title = brandedTitle(item);
  const { size } = item;
  const isGrade = size && !/\d|\b(per|by|each|ea|lbs?|pound|kg|kilo|loose|bulk)\b/i.test(size);
  return isGrade && !mentions(title, size) ? `${title}, ${size}` : title;
}

function trimPunctuation(text: string): string {
  return text
    .replace(/\(\s*\)/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^[\s,;:/–—-]+|[\s,;:/–—-]+$/g, '');
}

function withoutSize(item: Item): string {
  let title = brandedTitle(item);
  for (const { start, end } of findMeasures(title).reverse()) title = title.slice(0, start) + title.slice(end);
  return trimPunctuation(title);
}

/** Feeds have no parent row, so a product's title is the words that its variants share. */
export function sharedTitle(items: Item[]): string {
  const [first = [], ...others] = items.map((item) => withoutSize(item).split(' '));
  const bare = (word: string): string => comparable(word);
  const otherWords = others.map((words) => new Set(words.map(bare)));
  const shared = first.filter((word) => otherWords.every((words) => words.has(bare(word)))).join(' ');
  const title = trimPunctuation(/\(.*\)/.test(shared) ? shared : shared.replace(/[()]/g, ''));
  const saysEnough = title !== '' && !mentions(items[0]?.brand ?? '', title);
  return saysEnough ? title : first.join(' ') || (items[0] as Item).title;
}

/** What sets a variant apart from its product, other than its size: a flavour, say. */
export function varietyOf(item: Item, productTitle: string): string {
  const words = withoutSize(item).split(' ');
  const own = words.filter((word) => !mentions(`${productTitle} ${item.size ?? ''}`, word));
  return trimPunctuation(own.join(' ').replace(/[()]/g, ''));
}

export function sizeOf(item: Item): string | undefined {
  const stated = item.size ? undefined : findMeasures(item.title).at(-1);
  return stated ? item.title.slice(stated.start, stated.end) : item.size;
}
