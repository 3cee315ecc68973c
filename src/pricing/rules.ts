import type { Item } from '../catalog/item.ts';
import { millionthsOf, toMinorUnits } from '../money.ts';
import { digest } from '../secrets.ts';
import { type DiscountCode, type Offer, periodOf } from '../settings/pricing.ts';
import type { ShopRecord } from '../settings/shop-record.ts';
import type { Coupon, TaxRate } from './bill.ts';
import type { Multibuy } from './multibuy.ts';

const NO_TAXES: TaxRate[] = [];

/** Where, when and for whom a promotion holds. */
export interface Promotion {
  period: [start: number, end: number];
  stores?: string[];
  membersOnly?: boolean;
}

export interface CodeRule extends Promotion {
  coupon: Coupon;
  maxUses?: number;
  maxUsesPerShopper?: number;
  combines?: boolean;
}

export interface Occasion {
  storeId: string;
  now: number;
  isMember: boolean;
}

export function isInPeriod({ period: [start, end] }: Promotion, now: number): boolean {
  return start <= now && now < end;
}

export function isOpenFor({ stores, membersOnly }: Promotion, { storeId, isMember }: Occasion): boolean {
  return (stores?.includes(storeId) ?? true) && (isMember || !membersOnly);
}

/** The settings' offers, codes and tax rates, in integers and indexed for look-up. */
export class PriceRules {
  readonly #shop: ShopRecord;
  readonly #offers = new Map<string, (Promotion & { multibuy: Multibuy; rank: number })[]>();
  readonly #codes = new Map<string, CodeRule>();
  readonly #taxes = new Map<string, TaxRate[]>();

  constructor(shop: ShopRecord) {
    this.#shop = shop;
    shop.settings.offers.forEach((offer, rank) => {
      const rule = { ...this.#promotion(offer), multibuy: this.#multibuy(offer), rank };
      for (const id of offer.items) this.#offers.set(id, [...(this.#offers.get(id) ?? []), rule]);
    });
    for (const code of shop.settings.discount_codes) this.#codes.set(code.code.toUpperCase(), this.#codeRule(code));
  }

  /** An amount from the settings, in minor units. */
  amount(major: number): number {
    return toMinorUnits(major, this.#shop.currency);
  }

  /** The first offer in the settings that holds for the item. Weighed goods are in none: their pieces differ. */
  multibuy({ id, groupId, soldBy }: Item, occasion: Occasion): Multibuy | undefined {
    if (soldBy || this.#offers.size === 0) return undefined;
    return [...(this.#offers.get(id) ?? []), ...(this.#offers.get(groupId ?? '') ?? [])]
      .filter((offer) => isInPeriod(offer, occasion.now) && isOpenFor(offer, occasion))
      .sort((a, b) => a.rank - b.rank)[0]?.multibuy;
  }

  code(text: string): CodeRule | undefined {
    return this.#codes.get(text.trim().toUpperCase());
  }

  /** Rates of different names add up. A store's own rate replaces the general one of the same name. */
  taxes(taxClass: string | undefined, storeId: string): TaxRate[] {
    const { rates, default_class } = this.#shop.settings.tax;
    if (rates.length === 0) return NO_TAXES;
    const wanted = (taxClass ?? default_class).toLowerCase();
    const key = `${storeId}\n${wanted}`;
    let taxes = this.#taxes.get(key);
    if (!taxes) {
      const ofClass = rates.filter((rate) => rate.class.toLowerCase() === wanted);
      const inForce = [
        ...ofClass.filter((rate) => !rate.stores),
        ...ofClass.filter((rate) => rate.stores?.includes(storeId)),
      ];
      taxes = [
        ...new Map(inForce.map(({ name, percent }) => [name, { name, millionths: millionthsOf(percent) }])).values(),
      ];
      this.#taxes.set(key, taxes);
    }
    return taxes;
  }

  #promotion(promotion: Offer | DiscountCode): Promotion {
    const period = periodOf(promotion, this.#shop.settings.time_zone);
    return { period, stores: promotion.stores, membersOnly: promotion.members_only };
  }

  #multibuy(offer: Offer): Multibuy {
    const { title, buy, get, percent_off = 100 } = offer;
    const key = digest(JSON.stringify(offer)).slice(0, 12);
    if (get === undefined) return { key, title, size: buy, price: this.amount(offer.for ?? 0) };
    return { key, title, size: buy + get, reduced: { count: get, millionthsOff: millionthsOf(percent_off) } };
  }

  #codeRule(rule: DiscountCode): CodeRule {
    const coupon: Coupon = {
      code: rule.code,
      title: rule.title,
      minimum: this.amount(rule.minimum ?? 0),
      millionthsOff: rule.percent_off ? millionthsOf(rule.percent_off) : undefined,
      amountOff: rule.amount_off ? this.amount(rule.amount_off) : undefined,
      waivesFee: rule.free_delivery,
    };
    const { max_uses: maxUses, max_uses_per_shopper: maxUsesPerShopper, combines } = rule;
    return { ...this.#promotion(rule), coupon, maxUses, maxUsesPerShopper, combines };
  }
}
