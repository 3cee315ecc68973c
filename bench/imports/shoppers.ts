import { setTimeout as sleep } from 'node:timers/promises';
import { baskets } from '../support/baskets.ts';
import { type BenchRequest, percentile } from '../support/load.ts';
import { inTurn, mcpRequest } from '../support/requests.ts';
import { STORE_IDS } from '../support/shop-files.ts';

const QUERIES = ['whole milk', 'large eggs', 'bananas', 'spaghetti', 'olive oil', 'cheddar cheese'];
const PAUSE_MS = 20;
/** Long enough for the server to load what was imported, and to index it. */
const AFTERMATH_MS = 6000;

/** Searches and writes carts at a steady pace while `work` runs, and gives a row of the table for each. */
export async function shopDuring(
  url: string,
  ids: string[],
  name: string,
  work: () => Promise<unknown>,
): Promise<Record<string, string | number>[]> {
  const context = { location: STORE_IDS[0] };
  const searches = QUERIES.map((query) => mcpRequest(url, 'search_catalog', { catalog: { query, context } }));
  const carts = baskets(ids, 500, 5).map((cart) => mcpRequest(url, 'create_cart', { cart }));
  let isOver = false;

  async function keepCalling(
    call: string,
    requests: BenchRequest[],
    expected: string,
  ): Promise<Record<string, string | number>> {
    const next = inTurn(requests);
    const isRight = (): Promise<boolean> =>
      fetch(`${url}/mcp`, next()).then(
        async (response) => (await response.text()).includes(expected),
        () => false,
      );
    const times: number[] = [];
    let failed = 0;
    while (!isOver) {
      const sent = performance.now();
      if (!(await isRight())) failed++;
      times.push(performance.now() - sent);
      await sleep(PAUSE_MS);
    }
    const [median, longest] = [percentile(times, 0.5), percentile(times, 1)];
    return {
      During: name,
      Call: call,
      Calls: times.length,
      Failed: failed,
      'Median ms': median,
      'Longest ms': longest,
    };
  }

  // A server's first call of each kind compiles its schemas.
  for (const request of [searches[0], carts[0]]) await (await fetch(`${url}/mcp`, request)).text();
  const calling = Promise.all([
    keepCalling('search_catalog', searches, '"variants"'),
    keepCalling('create_cart', carts, '"line_items"'),
  ]);
  try {
    await work();
    await sleep(AFTERMATH_MS);
  } finally {
    isOver = true;
  }
  return calling;
}
