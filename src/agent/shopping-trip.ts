import { UserError } from '../errors.ts';
import type { Hints } from '../locations/place.ts';
import type { Address } from '../locations/store.ts';
import type { Message } from '../messages.ts';
import { CAPABILITY } from '../ucp.ts';
import { packsNeeded } from './packs-needed.ts';
import type { Payload, UcpClient } from './ucp-client.ts';

type ShopClient = Pick<UcpClient, 'call' | 'offers'>;

interface Location {
  id: string;
  name: string;
  address?: Address;
}

interface LocationsReply extends Payload {
  locations?: Location[];
  buyer_address_locations?: Location[];
}

interface ProductsReply extends Payload {
  products?: { variants: { id: string; title: string; quantity_unit?: { increment?: number } }[] }[];
}

interface Total {
  type: string;
  display_text?: string;
  amount: number;
}

export interface CartReply extends Payload {
  id?: string;
  line_items: { item: { id: string; title: string; image_url?: string }; quantity: number; totals: Total[] }[];
  currency: string;
  totals: Total[];
  continue_url?: string;
}

export interface Wishes {
  items: string[];
  store?: string;
  postalCode?: string;
  pickup?: boolean;
}

export interface Trip {
  /** Where the goods go, in words. */
  destination: string;
  notSold: string[];
  cart?: CartReply;
  messages: Message[];
}

/** The grocery guide's flow: find a place, search once for each item, and put each first hit in a cart. */
export async function goShopping(client: ShopClient, wishes: Wishes): Promise<Trip> {
  const { destination, context } = await chooseDestination(client, wishes);
  const notSold: string[] = [];
  const lines: object[] = [];
  for (const query of wishes.items) {
    const found = succeeded(await client.call<ProductsReply>('search_catalog', { query, context }));
    const variant = found.products?.[0]?.variants[0];
    if (variant)
      lines.push({
        item: { id: variant.id },
        quantity: variant.quantity_unit?.increment ?? packsNeeded(query, variant.title),
      });
    else notSold.push(query);
  }
  if (lines.length === 0) return { destination, notSold, messages: [] };
  const cart = await client.call<CartReply>('create_cart', { line_items: lines, context });
  return { destination, notSold, cart: cart.id ? cart : undefined, messages: cart.messages ?? [] };
}

function succeeded<Reply extends Payload>(reply: Reply): Reply {
  if (reply.ucp?.status !== 'error') return reply;
  throw new UserError(reply.messages?.map(({ content }) => content).join(' ') ?? 'The shop refused.');
}

interface Destination {
  destination: string;
  context: Hints;
}

async function chooseDestination(client: ShopClient, { store, postalCode, pickup }: Wishes): Promise<Destination> {
  const pickupAt = ({ id, name }: Location): Destination => ({
    destination: `Pickup at ${name}`,
    context: { location: id },
  });
  const search = async (input: object): Promise<LocationsReply> =>
    succeeded(await client.call('search_locations', input));
  if (store) {
    const [found] = succeeded(await client.call<LocationsReply>('lookup_locations', { ids: [store] })).locations ?? [];
    if (!found) throw new UserError(`The shop has no pickup store with the id "${store}".`);
    return pickupAt(found);
  }
  if (postalCode && !pickup) return { destination: `Delivery to ${postalCode}`, context: { postal_code: postalCode } };
  if (postalCode) {
    const [nearest] = (await search({ serves: { address: { postal_code: postalCode } } })).locations ?? [];
    if (!nearest) throw new UserError(`The shop has no pickup store near ${postalCode}.`);
    return pickupAt(nearest);
  }
  const saved = client.offers(CAPABILITY.locationSearch) ? await search({}) : {};
  const [address] = pickup ? [] : (saved.buyer_address_locations ?? []);
  if (address) return { destination: `Delivery to ${address.name}`, context: { buyer_address_location: address.id } };
  const [first] = saved.locations ?? [];
  return first ? pickupAt(first) : { destination: "At the shop's usual store", context: {} };
}
