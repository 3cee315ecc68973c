import { pick, seeded } from '../support/random.ts';
import { STORE_IDS } from '../support/shop-files.ts';
import { VARIED, type Workload } from './workload.ts';

const QUERIES = [
  ...['4 tbsp salted butter', '3 cloves garlic', '1 yellow onion', '28 oz can whole peeled tomatoes', '8 oz pasta'],
  ...['whole milk', 'large eggs', 'bananas', '2 lb chicken thighs', 'olive oil', 'shredded chedar', 'paper towels'],
];

function varied(input: (choose: <T>(list: readonly T[]) => T, ids: string[]) => object): Workload['calls'] {
  const random = seeded(2);
  return ({ ids }) => Array.from({ length: VARIED }, () => ({ input: input((list) => pick(random, list), ids) }));
}

const POSTAL_CODES = Array.from({ length: 26 }, (_, index) => String(60_601 + index));

export const BROWSING: Workload[] = [
  {
    operation: 'search_locations',
    detail: 'by postal code',
    expect: 'Lakeside',
    calls: varied((choose) => ({ serves: { address: { postal_code: choose(POSTAL_CODES) } } })),
  },
  {
    operation: 'search_locations',
    detail: 'by distance, open at a time',
    expect: 'Lakeside',
    calls: varied((choose) => ({
      distance: { center: { latitude: 41.8 + choose([1, 2, 3, 4, 5]) / 100, longitude: -87.7 }, max: 8000 },
      filters: { hours: { open_at: `2031-03-0${choose([1, 2, 3])}T${choose([10, 14, 19])}:30:00-06:00` } },
    })),
  },
  { operation: 'lookup_locations', expect: 'Lakeside', calls: varied((choose) => ({ ids: [choose(STORE_IDS)] })) },
  {
    operation: 'search_catalog',
    expect: '"variants"',
    calls: varied((choose) => ({ query: choose(QUERIES), context: { location: choose(STORE_IDS) } })),
  },
  {
    operation: 'lookup_catalog',
    detail: '10 ids',
    expect: '"variants"',
    calls: varied((choose, ids) => ({
      ids: Array.from({ length: 10 }, () => choose(ids)),
      context: { location: choose(STORE_IDS) },
    })),
  },
  {
    operation: 'get_product',
    expect: '"variants"',
    calls: varied((choose, ids) => ({ id: choose(ids), context: { location: choose(STORE_IDS) } })),
  },
];
