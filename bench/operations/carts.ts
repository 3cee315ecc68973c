import { randomUUID } from 'node:crypto';
import { baskets } from '../support/baskets.ts';
import { inTurn } from '../support/requests.ts';
import { type Counter, createAll, VARIED, type Workload } from './workload.ts';

export function cartWorkloads(size: number): Workload[] {
  const contents = ({ ids }: Counter, count = VARIED): object[] => baskets(ids, count, size);
  const fresh = (counter: Counter, count?: number): Promise<string[]> =>
    createAll(counter, 'create_cart', contents(counter, count));
  const stored = async (counter: Counter): Promise<string[]> => (size === 5 && counter.cartIds) || fresh(counter);
  const shared = { detail: `${size} lines`, expect: '"line_items"' };
  return [
    { ...shared, operation: 'create_cart', calls: (counter) => contents(counter).map((input) => ({ input })) },
    { ...shared, operation: 'get_cart', calls: async (counter) => (await stored(counter)).map((id) => ({ id })) },
    {
      ...shared,
      operation: 'update_cart',
      async calls(counter) {
        const ids = await stored(counter);
        // An odd number of contents, so that each pass gives a cart other lines than it had.
        const next = inTurn(contents(counter, VARIED - 1));
        return [...ids, ...ids].map((id) => ({ id, input: next() }));
      },
    },
    {
      ...shared,
      operation: 'cancel_cart',
      once: true,
      calls: async (counter) =>
        (await fresh(counter, size === 5 ? 10_000 : VARIED)).map((id) => ({ id, key: randomUUID() })),
    },
  ];
}
