import type { Item } from './item.ts';
import { type Measure, parseMeasure, UNITS } from './measure.ts';
import { brandedTitle, fullTitle, sharedTitle, sizeOf, weighedTitle } from './titles.ts';

/** UCP's `quantity_unit`: a quantity counts steps of `10^-scale` of the unit. */
export interface QuantityUnit {
  unit: string;
  scale: number;
  display_text: string;
  increment: number;
}

const LOOSE_UNITS: Record<'lb' | 'kg', QuantityUnit> = {
  lb: { unit: UNITS.lb.code, scale: 2, display_text: 'lb', increment: 25 },
  kg: { unit: UNITS.kg.code, scale: 3, display_text: 'kg', increment: 100 },
};

/** Stock is reckoned in thousandths of a piece, pound or kilogram, so that weights stay integers. */
export const STOCK_SCALE = 1000;

/** A thing that can be put in a cart. A weighed item has two: a piece, and loose weight. */
export class Variant {
  readonly id: string;
  readonly item: Item;
  readonly product: Product;
  /** The item's place in each store's `Shelf`. */
  readonly slot: number;
  /** Set for loose weight only; every other variant is counted in pieces. */
  readonly quantityUnit: QuantityUnit | undefined;
  /** How much stock a quantity of one takes, in thousandths. */
  readonly stockPerStep: number;
  #title: string | undefined;
  #content: Measure | null | undefined;

  constructor(product: Product, item: Item, slot: number, quantityUnit?: QuantityUnit) {
    this.id = quantityUnit ? `${item.id}_by_weight` : item.id;
    this.item = item;
    this.product = product;
    this.slot = slot;
    this.quantityUnit = quantityUnit;
    const pieceWeight = (item.soldBy && item.averageWeight) || 1;
    this.stockPerStep = quantityUnit
      ? STOCK_SCALE / 10 ** quantityUnit.scale
      : Math.max(1, Math.round(pieceWeight * STOCK_SCALE));
  }

  /** How many steps of quantity make the one unit that the price is for. */
  get stepsPerUnit(): number {
    return this.quantityUnit ? 10 ** this.quantityUnit.scale : 1;
  }

  /** With the brand and the size. */
  get title(): string {
    this.#title ??= this.item.soldBy ? `${weighedTitle(this.item)} (${this.size})` : fullTitle(this.item);
    return this.#title;
  }

  get size(): string | undefined {
    const { soldBy, averageWeight } = this.item;
    if (!soldBy) return sizeOf(this.item);
    if (this.quantityUnit) return `by the ${soldBy}`;
    return `${averageWeight ? 'each, ' : ''}about ${this.stockPerStep / STOCK_SCALE} ${soldBy}`;
  }

  /** What one piece holds or weighs, where the catalog says. */
  get content(): Measure | undefined {
    if (this.#content === undefined) this.#content = this.#readContent() ?? null;
    return this.#content ?? undefined;
  }

  #readContent(): Measure | undefined {
    const { soldBy, unitMeasure, size, title } = this.item;
    if (!soldBy) return parseMeasure(unitMeasure ?? size ?? title);
    return this.quantityUnit ? undefined : { value: this.stockPerStep / STOCK_SCALE, unit: UNITS[soldBy] };
  }
}

export class Product {
  readonly id: string;
  readonly items: Item[];
  /** In the order of the product file, with loose weight last. */
  readonly variants: Variant[];
  #title: string | undefined;

  constructor(id: string, items: Item[], slotOf: (itemId: string) => number) {
    this.id = id;
    this.items = items;
    this.variants = items.map((item) => new Variant(this, item, slotOf(item.id)));
    for (const item of items) {
      if (item.soldBy) this.variants.push(new Variant(this, item, slotOf(item.id), LOOSE_UNITS[item.soldBy]));
    }
  }

  /** The row that speaks for the whole product: its category, brand and description. */
  get lead(): Item {
    return this.items[0] as Item;
  }

  get title(): string {
    this.#title ??= this.items.length === 1 ? brandedTitle(this.lead) : sharedTitle(this.items);
    return this.#title;
  }
}
