import type { Range } from './catalog.ts';
import type { Variant } from './product.ts';

const known = new WeakMap<Range, { variants: Variant[]; texts: string[] }>();

function comparable(text: string): string {
  return text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
}

/** For staff, who look for the row that they wrote: every item whose name, codes or category hold all the words. */
export function findItems(range: Range, query: string): Variant[] {
  let index = known.get(range);
  if (!index) {
    index = { variants: range.products.flatMap(({ variants, items }) => variants.slice(0, items.length)), texts: [] };
    known.set(range, index);
  }
  const { variants, texts } = index;
  const words = comparable(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return variants;
  const exact = range.variant(query.trim());
  const found = variants.filter((variant, place) => {
    const { id, gtin, brand, title, size, category } = variant.item;
    texts[place] ??= comparable([id, gtin, brand, title, size, category].join(' '));
    return variant !== exact && words.every((word) => texts[place]?.includes(word));
  });
  return exact ? [exact, ...found] : found;
}
