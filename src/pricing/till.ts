import type { Catalog } from '../catalog/catalog.ts';
import type { Availability } from '../catalog/item.ts';
import { STOCK_SCALE, type Variant } from '../catalog/product.ts';
import type { Shelf } from '../catalog/shelf.ts';
import { claimedOf, type StockCount, type StockHold } from '../claims/stock-holds.ts';
import type { Method } from '../locations/place.ts';
import { scaleAmount } from '../money.ts';

export interface Price {
  /** For one piece, or for one whole unit of loose weight. */
  amount: number;
  /** The regular price, where `amount` is below it. */
  listAmount?: number;
  /** For weighed goods, the price of one pound or kilogram; else `amount`. */
  rate: number;
  reason?: 'sale' | 'member';
}

export interface TillOptions {
  storeId: string;
  method: Method;
  isMember: boolean;
  now: number;
  /** What orders have claimed of the store's stock, by item id. */
  holds?: ReadonlyMap<string, StockHold>;
}

/** Price and stock at one store, for one shopper, at one moment. Search, carts and pages all ask here. */
export class Till {
  readonly #shelf: Shelf;
  readonly #listedOnly: boolean;
  readonly #options: TillOptions;

  constructor(catalog: Catalog, options: TillOptions) {
    this.#shelf = catalog.shelf(options.storeId);
    this.#listedOnly = catalog.listedOnly;
    this.#options = options;
  }

  /** Whether the store sells this at all, in stock or not. */
  carries({ slot }: Variant, method: Method = this.#options.method): boolean {
    if (this.#listedOnly && !this.#shelf.listed.at(slot)) return false;
    return method !== 'pickup' || !this.#shelf.columns.noPickup.at(slot);
  }

  /** The grocer's last count of the item, where there is one. */
  count({ slot, item }: Variant): StockCount | undefined {
    const { stock, countedAt } = this.#shelf.columns;
    const own = stock.at(slot);
    const units = own ?? item.stock;
    if (units === undefined) return undefined;
    return {
      amount: Math.round(units * STOCK_SCALE),
      at: (own === undefined ? item.countedAt : countedAt.at(slot)) ?? 0,
    };
  }

  /** What orders have left of the item, in thousandths; `Infinity` where stock is not counted. */
  stock(variant: Variant): number {
    const count = this.count(variant);
    return count ? count.amount - claimedOf(this.#options.holds?.get(variant.item.id), count) : Infinity;
  }

  availability(variant: Variant): Availability {
    const { availability, stock } = this.#shelf.columns;
    // A store's own count says more than the product file's word for all stores.
    const stated =
      availability.at(variant.slot) ?? (stock.at(variant.slot) === undefined ? variant.item.availability : undefined);
    if (stated !== undefined && stated !== 'in_stock') return stated;
    const smallestOrder = variant.stockPerStep * (variant.quantityUnit?.increment ?? 1);
    return this.stock(variant) < smallestOrder ? 'out_of_stock' : 'in_stock';
  }

  /** Groceries are picked from the shelf, so goods on preorder or backorder cannot be bought yet. */
  canSell(variant: Variant): boolean {
    return this.carries(variant) && this.availability(variant) === 'in_stock';
  }

  /** The lowest of the regular price, a sale that is on, and the member price for a member. */
  price(variant: Variant): Price {
    const { slot, item } = variant;
    const { columns } = this.#shelf;
    const { now, isMember } = this.#options;
    const storePrice = columns.price.at(slot);
    const regular = storePrice ?? item.price;
    let rate = regular;
    let reason: Price['reason'];

    // The product file's sale reduces the product file's price, so a store with a price of its own is not in it.
    const storeSale = columns.salePrice.at(slot);
    const isOwnSale = storeSale !== undefined || storePrice !== undefined;
    const sale = isOwnSale ? storeSale : item.salePrice;
    if (sale !== undefined && sale < rate) {
      const start = (isOwnSale ? columns.saleStart.at(slot) : item.saleStart) ?? -Infinity;
      const end = (isOwnSale ? columns.saleEnd.at(slot) : item.saleEnd) ?? Infinity;
      if (start <= now && now < end) [rate, reason] = [sale, 'sale'];
    }
    const member = isMember ? (columns.memberPrice.at(slot) ?? item.memberPrice) : undefined;
    if (member !== undefined && member < rate) [rate, reason] = [member, 'member'];

    const amount = priceOfOne(variant, rate);
    const listAmount = priceOfOne(variant, regular);
    return { amount, listAmount: listAmount > amount ? listAmount : undefined, rate, reason };
  }
}

function priceOfOne(variant: Variant, rate: number): number {
  return scaleAmount(rate, variant.stockPerStep * variant.stepsPerUnit, STOCK_SCALE);
}
