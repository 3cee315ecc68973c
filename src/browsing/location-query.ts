import type { Store } from '../locations/store.ts';
import type { Shop } from '../shop/shop.ts';
import { amenitiesOf } from './location-view.ts';

const FILLER = new Set(
  (
    'a an and any around at by close closest find for groceries grocery has have in location locations me my near ' +
    'nearby nearest of on shop shops store stores supermarket supermarkets that the to which with'
  ).split(' '),
);

function wordsOf(text: string): string[] {
  const plain = text.normalize('NFD').replace(/[\p{M}'’]/gu, '');
  return plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Each word after a space. Stores are read anew when the shop's name changes. */
const storeTexts = new WeakMap<Store, string>();

function textOf(shop: Shop, store: Store): string {
  let text = storeTexts.get(store);
  if (text === undefined) {
    const amenities = Object.values(amenitiesOf(store)).map(({ description }) => description);
    const parts = [shop.settings.name, store.name, ...Object.values(store.address ?? {}), ...amenities];
    text = ` ${wordsOf(parts.join(' ')).join(' ')}`;
    storeTexts.set(store, text);
  }
  return text;
}

/** The stores that match the most of the query's words. A ZIP code matches those that serve it, nearest first. */
export function bestMatches(shop: Shop, stores: Store[], query: string): Store[] {
  const named = stores.find(({ id }) => id === query.trim());
  if (named) return [named];
  const asked = wordsOf(query).filter((word) => !FILLER.has(word));
  if (asked.length === 0) return stores;
  const zip = asked.findLast((word) => /^\d{5}$/.test(word));
  const serving = zip ? shop.stores.serving({ postal_code: zip }) : [];
  const scores = stores.map((store) => {
    const text = textOf(shop, store);
    return asked.filter((word) => text.includes(` ${word}`) || (word === zip && serving.includes(store))).length;
  });
  const best = Math.max(1, ...scores);
  const matches = new Set(stores.filter((_, index) => scores[index] === best));
  return [...new Set([...serving.filter((store) => matches.has(store)), ...matches])];
}
