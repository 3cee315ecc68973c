import { disclosuresOf } from '../catalog/disclosures.ts';
import { optionsOf } from '../catalog/options.ts';
import type { Product, Variant } from '../catalog/product.ts';
import { type JsonMembers, joinMembers, listMember, membersOf } from '../json-members.ts';
import { hasDeliveryArea } from '../locations/directory.ts';
import { type Message, unlessEmpty } from '../messages.ts';
import type { Price } from '../pricing/till.ts';
import { unitPrice } from '../pricing/unit-price.ts';
import type { StoreVisit } from '../shop/visit.ts';
import { CAPABILITY } from '../ucp.ts';
import { type Card, cardOf } from './product-card.ts';

/** UCP's names for the ways in which the variant can reach the shopper, the chosen one first. */
export function methodsOf({ place, store, till }: StoreVisit, variant: Variant): ('pickup' | 'shipping')[] {
  if (place.method === 'pickup')
    return hasDeliveryArea(store) && !place.isFallback ? ['pickup', 'shipping'] : ['pickup'];
  return store.pickup && till.carries(variant, 'pickup') ? ['shipping', 'pickup'] : ['shipping'];
}

/** The notices that must be shown beside the variants of the product that stands at `path` in the reply. */
export function productNotices(variants: Variant[], path: string): Message[] {
  return variants.flatMap((variant, index) => disclosuresOf(variant, `${path}.variants[${index}]`));
}

/** What an operation says of a product beside what all of them do. */
interface Additions {
  /** In place of the plain list of options. */
  choice?: { options: object[] | undefined; selected: object[] | undefined };
  ofVariant?: (variant: Variant) => object;
}

/** Writes the products of one reply, priced at the visit's store. */
export class ProductViews {
  readonly #visit: StoreVisit;
  /** By status and number of methods. Most variants of a reply are alike in both. */
  readonly #supplies: Record<string, JsonMembers[]> = {};

  constructor(visit: StoreVisit) {
    this.#visit = visit;
  }

  /** The product with the given variants, of which there is at least one. */
  of(product: Product, variants: Variant[], { choice = choiceOf(product), ofVariant }: Additions = {}): JsonMembers {
    const { shop, till } = this.#visit;
    const cards = variants.map((variant) => cardOf(shop, variant));
    const prices = variants.map((variant) => till.price(variant));
    const views = variants.map((variant, at) =>
      joinMembers(
        (cards[at] as Card).variant,
        this.#offer(variant, prices[at] as Price),
        this.#supply(variant),
        ofVariant ? membersOf(ofVariant(variant)) : '',
      ),
    );
    const isReduced = prices.some(({ listAmount }) => listAmount !== undefined);
    return joinMembers(
      (cards[0] as Card).product,
      `"price_range":${this.#range(prices.map(({ amount }) => amount))}`,
      isReduced ? `"list_price_range":${this.#range(prices.map((price) => price.listAmount ?? price.amount))}` : '',
      choice ? membersOf(choice) : '',
      listMember('variants', views),
    );
  }

  #money(amount: number): string {
    return `{"amount":${amount},"currency":"${this.#visit.shop.currency}"}`;
  }

  #range(amounts: number[]): string {
    const min = amounts.reduce((a, b) => Math.min(a, b));
    const max = amounts.reduce((a, b) => Math.max(a, b));
    return `{"min":${this.#money(min)},"max":${this.#money(max)}}`;
  }

  #offer(variant: Variant, price: Price): JsonMembers {
    const unit_price = unitPrice(variant, price, this.#visit.shop.currency);
    const isSnap = variant.item.snapEligible;
    const tags = (price.reason || isSnap) && [price.reason && `${price.reason}_price`, isSnap && 'snap_eligible'];
    return joinMembers(
      `"price":${this.#money(price.amount)}`,
      price.listAmount === undefined ? '' : `"list_price":${this.#money(price.listAmount)}`,
      unit_price || tags ? membersOf({ unit_price, tags: tags ? tags.filter(Boolean) : undefined }) : '',
    );
  }

  #supply(variant: Variant): JsonMembers {
    const { till, capabilities, store } = this.#visit;
    const status = till.availability(variant);
    const types = methodsOf(this.#visit, variant);
    this.#supplies[status] ??= [];
    const known = this.#supplies[status][types.length];
    if (known) return known;
    const availability = { available: status === 'in_stock', status };
    const methods = types.map((type) => ({ type, location: type === 'pickup' ? store.id : undefined, availability }));
    const fulfillment = capabilities.has(CAPABILITY.fulfillment) ? { methods } : undefined;
    const supply = membersOf({ availability, fulfillment });
    this.#supplies[status][types.length] = supply;
    return supply;
  }
}

function choiceOf(product: Product): Additions['choice'] {
  const options = optionsOf(product).map(({ name, values }) => ({ name, values: values.map((label) => ({ label })) }));
  return unlessEmpty(options) && { options, selected: undefined };
}
