import type { Product, Variant } from './product.ts';
import { varietyOf } from './titles.ts';

/** One way in which a product's variants differ. */
export interface Option {
  name: string;
  /** Each variant's value. */
  labels: Map<Variant, string>;
  /** The distinct values, in the order of the variants. */
  values: string[];
}

const known = new WeakMap<Product, Option[]>();

/** Feeds do not name options, so they are read from the variants' titles and sizes. */
export function optionsOf(product: Product): Option[] {
  if (product.variants.length === 1) return [];
  let options = known.get(product);
  if (!options) {
    options = [
      option(product, 'Variety', (variant) => varietyOf(variant.item, product.title) || 'Original'),
      option(product, 'Size', (variant) => variant.size ?? 'Standard'),
    ].filter(({ values }) => values.length > 1);
    known.set(product, options);
  }
  return options;
}

function option(product: Product, name: string, labelOf: (variant: Variant) => string): Option {
  const labels = new Map(product.variants.map((variant) => [variant, labelOf(variant)]));
  return { name, labels, values: [...new Set(labels.values())] };
}
