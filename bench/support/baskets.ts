import { pick, seeded } from './random.ts';
import { STORE_IDS } from './shop-files.ts';

export interface Basket {
  context: { location: string };
  line_items: { item: { id: string }; quantity: number }[];
}

/** Different carts' contents, each of `size` different products at one of the stores. */
export function baskets(ids: string[], count: number, size: number): Basket[] {
  const random = seeded(size);
  return Array.from({ length: count }, () => {
    const chosen = new Set<string>();
    while (chosen.size < size) chosen.add(pick(random, ids));
    return {
      context: { location: pick(random, STORE_IDS) },
      line_items: Array.from(chosen, (id) => ({ item: { id }, quantity: pick(random, [1, 1, 2, 3]) })),
    };
  });
}
