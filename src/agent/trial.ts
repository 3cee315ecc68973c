import Type, { type Static } from 'typebox';
import { InvalidInput } from '../errors.ts';
import { issueAccessToken } from '../identity/access-tokens.ts';
import { findShopperByEmail } from '../identity/shoppers.ts';
import { GUEST_PROFILE_PATH } from '../protocol/discovery.ts';
import type { Operation } from '../protocol/operation.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import { runCall } from '../protocol/pipeline.ts';
import type { Services } from '../protocol/services.ts';
import { ALL_SCOPES } from '../ucp.ts';
import { goShopping, type Trip } from './shopping-trip.ts';
import type { Payload } from './ucp-client.ts';

export const SAMPLE_RECIPE = [
  '4 tbsp salted butter',
  '3 cloves garlic',
  '1 yellow onion',
  '28 oz can whole peeled tomatoes',
  '8 oz pasta',
].join('\n');

export const TrialRequest = Type.Object({
  items: Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { minItems: 1, maxItems: 60 }),
  store: Type.Optional(Type.String({ description: 'Collect there.' })),
  postal_code: Type.Optional(Type.String({ maxLength: 20, description: 'Deliver there.' })),
  shopper: Type.Optional(Type.String({ description: 'The e-mail address of the shopper to act for.' })),
});

export interface Exchange {
  operation: string;
  request: { query?: string };
  reply: Payload;
  ms: number;
}

export interface Trial extends Trip {
  exchanges: Exchange[];
}

/**
 * Shops at this node as an agent does, and keeps what was said. With a `visitorIp` the shop's rules and limits for
 * agents apply. Without one the caller is trusted, as one on standard input is.
 */
export async function tryShopping(
  services: Services,
  { items, store, postal_code, shopper }: Static<typeof TrialRequest>,
  visitorIp?: string,
): Promise<Trial> {
  const headers = shopper ? { authorization: `Bearer ${await tokenFor(services, shopper)}` } : {};
  const exchanges: Exchange[] = [];
  async function call<Reply extends Payload>(name: string, request: object): Promise<Reply> {
    const start = performance.now();
    const { json } = await runCall(services, {
      operation: OPERATIONS.find((operation) => operation.name === name) as Operation,
      transport: visitorIp ? 'mcp' : 'stdio',
      id: undefined,
      input: structuredClone(request),
      profileUrl: services.url + GUEST_PROFILE_PATH,
      idempotencyKey: undefined,
      carrier: { method: 'POST', url: '', headers, body: undefined, ip: visitorIp ?? '' },
    });
    const reply = JSON.parse(json) as Reply;
    exchanges.push({ operation: name, request, reply, ms: performance.now() - start });
    return reply;
  }
  const trip = await goShopping({ call, offers: () => true }, { items, store, postalCode: postal_code });
  return { ...trip, exchanges };
}

function tokenFor({ database }: Services, email: string): Promise<string> {
  return database.write(async (tx) => {
    const shopper = await findShopperByEmail(tx, email);
    if (!shopper) throw new InvalidInput('$.shopper', 'is not the e-mail address of a shopper here.');
    return issueAccessToken(tx, shopper.id, ALL_SCOPES);
  });
}
