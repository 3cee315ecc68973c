import { disclosuresOf } from '../catalog/disclosures.ts';
import type { Item } from '../catalog/item.ts';
import { type Option, optionsOf } from '../catalog/options.ts';
import type { Product, Variant } from '../catalog/product.ts';
import { hasDeliveryArea } from '../locations/directory.ts';
import { type Message, unlessEmpty } from '../messages.ts';
import { unitPrice } from '../pricing/unit-price.ts';
import { imageUrls } from '../shop/shop.ts';
import type { StoreVisit } from '../shop/visit.ts';
import { CAPABILITY } from '../ucp.ts';

interface Money {
  amount: number;
  currency: string;
}

export interface VariantView extends Record<string, unknown> {
  price: Money;
  list_price?: Money;
}

export interface ProductView extends Record<string, unknown> {
  variants: VariantView[];
}

/** UCP's names for the ways in which the variant can reach the shopper, the chosen one first. */
export function methodsOf({ place, store, till }: StoreVisit, variant: Variant): ('pickup' | 'shipping')[] {
  if (place.method === 'pickup')
    return hasDeliveryArea(store) && !place.isFallback ? ['pickup', 'shipping'] : ['pickup'];
  return store.pickup && till.carries(variant, 'pickup') ? ['shipping', 'pickup'] : ['shipping'];
}

/** The product with the given variants, of which there is at least one, priced at the visit's store. */
export function productView(visit: StoreVisit, product: Product, variants: Variant[]): ProductView {
  const options = optionsOf(product);
  const views = variants.map((variant) => variantView(visit, variant, options));
  const { lead } = product;
  const isReduced = views.some((view) => view.list_price);
  return {
    id: product.id,
    title: product.title,
    description: { plain: lead.description ?? product.title },
    url: lead.link,
    categories: categoriesOf(lead),
    price_range: rangeOf(views.map((view) => view.price)),
    list_price_range: isReduced ? rangeOf(views.map((view) => view.list_price ?? view.price)) : undefined,
    media: views[0]?.media,
    options: unlessEmpty(options.map(({ name, values }) => ({ name, values: values.map((label) => ({ label })) }))),
    variants: views,
  };
}

/** The notices that must be shown beside the variants of the product that stands at `path` in the reply. */
export function productNotices(variants: Variant[], path: string): Message[] {
  return variants.flatMap((variant, index) => disclosuresOf(variant, `${path}.variants[${index}]`));
}

function variantView(visit: StoreVisit, variant: Variant, options: Option[]): VariantView {
  const { shop, till } = visit;
  const { item, product } = variant;
  const { currency } = shop;
  const price = till.price(variant);
  const status = till.availability(variant);
  const availability = { available: status === 'in_stock', status };
  // The product already gives the description that its variants share, which may be long.
  const hasOwnDescription = item.description && item.description !== product.lead.description;
  return {
    id: variant.id,
    title: variant.title,
    description: { plain: hasOwnDescription ? item.description : variant.title },
    barcodes: item.gtin ? [{ type: item.gtin.length <= 5 ? 'PLU' : 'GTIN', value: item.gtin }] : undefined,
    url: item.link === product.lead.link ? undefined : item.link,
    price: { amount: price.amount, currency },
    list_price: price.listAmount === undefined ? undefined : { amount: price.listAmount, currency },
    quantity_unit: variant.quantityUnit,
    unit_price: unitPrice(variant, price, currency),
    availability,
    options: unlessEmpty(options.map(({ name, labels }) => ({ name, label: labels.get(variant) }))),
    media: imageUrls(shop, variant).map((url) => ({ type: 'image', url })),
    tags: unlessEmpty([price.reason && `${price.reason}_price`, item.snapEligible && 'snap_eligible'].filter(Boolean)),
    metadata:
      item.minimumAge || item.maxQuantity || item.deposit
        ? { minimum_age: item.minimumAge, max_quantity: item.maxQuantity, deposit: item.deposit }
        : undefined,
    fulfillment: visit.capabilities.has(CAPABILITY.fulfillment)
      ? {
          methods: methodsOf(visit, variant).map((type) => ({
            type,
            location: type === 'pickup' ? visit.store.id : undefined,
            availability,
          })),
        }
      : undefined,
  };
}

function categoriesOf({ category, googleCategory }: Item): object[] | undefined {
  const categories = category ? [{ value: category, taxonomy: 'merchant' }] : [];
  if (googleCategory) categories.push({ value: googleCategory, taxonomy: 'google_product_category' });
  return unlessEmpty(categories);
}

function rangeOf(prices: Money[]): { min: Money; max: Money } {
  return {
    min: prices.reduce((low, price) => (price.amount < low.amount ? price : low)),
    max: prices.reduce((high, price) => (price.amount > high.amount ? price : high)),
  };
}
