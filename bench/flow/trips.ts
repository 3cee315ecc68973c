import { randomUUID } from 'node:crypto';
import { Pool } from 'undici';
import { RECIPE } from '../../test/support/demo.ts';
import { type Basket, baskets } from '../support/baskets.ts';
import type { BenchShop } from '../support/bench-shop.ts';
import { type BenchRequest, exchange } from '../support/load.ts';
import { Platform } from '../support/platform.ts';
import { inTurn, mcpRequest, payloadOf } from '../support/requests.ts';

/** One shopper's calls, from finding a store to canceling the cart. */
export type Trip = () => Promise<void>;

export const CALLS_PER_TRIP = 6 + Object.keys(RECIPE).length;

const DIFFERENT_TRIPS = 200;
const MAX_CONNECTIONS = 256;
const FAILURE = /"(status":"error"|error":\{)/;

export async function withTrips(shop: BenchShop, work: (trip: Trip) => Promise<void>): Promise<void> {
  const { ids } = await shop.stock({ soldOut: 0 });
  const platform = new Platform();
  await platform.join(shop);
  const authorization = `Bearer ${await shop.cli('token', 'shopper@example.com')}`;
  const { url } = await shop.serve();
  const pool = new Pool(url, { connections: MAX_CONNECTIONS });

  function signed(name: string, args: object, key?: string): Promise<BenchRequest> {
    const request = mcpRequest(url, name, args, { ...platform.meta, 'idempotency-key': key });
    return platform.sign(url, { ...request, headers: { ...request.headers, authorization } });
  }

  async function send(request: BenchRequest): Promise<Buffer> {
    const body = await exchange(pool, request);
    if (FAILURE.test(body.toString('latin1', 0, 1000))) throw new Error(`A call failed: ${body.subarray(0, 500)}`);
    return body;
  }

  /** What does not name the cart is signed beforehand, so that the load costs less than the server does. */
  async function plan(cart: Basket, index: number): Promise<Trip> {
    const { context } = cart;
    const serves = { address: { postal_code: String(60_601 + (index % 26)) } };
    const searches = await Promise.all([
      signed('search_locations', { location: { serves } }),
      ...Object.keys(RECIPE).map((query) => signed('search_catalog', { catalog: { query, context } })),
    ]);
    const create = await signed('create_cart', { cart });
    const lookup = await signed('lookup_locations', { location: { ids: [context.location] } });
    const changed = {
      context,
      line_items: cart.line_items.with(0, { item: { id: ids[index] as string }, quantity: 1 }),
    };
    return async () => {
      for (const search of searches) await send(search);
      const { id } = payloadOf<{ id: string }>(await send(create));
      await send(await signed('update_cart', { id, cart: changed }));
      await send(await signed('get_cart', { id }));
      await send(lookup);
      await send(await signed('cancel_cart', { id }, randomUUID()));
    };
  }

  const next = inTurn(await Promise.all(baskets(ids, DIFFERENT_TRIPS, 5).map(plan)));
  await work(() => next()()).finally(() => pool.destroy());
}
