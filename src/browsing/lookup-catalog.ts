import Type, { type Static } from 'typebox';
import type { Product, Variant } from '../catalog/product.ts';
import { type JsonMembers, joinMembers, listMember, membersOf } from '../json-members.ts';
import { type Failure, info, unlessEmpty } from '../messages.ts';
import { Id } from '../shop/request-fields.ts';
import { noStores, type Visit } from '../shop/visit.ts';
import { CatalogRequest, isOffered, offeredVariants, openShelves } from './catalog-filters.ts';
import { ProductViews, productNotices } from './product-view.ts';

export const LookupCatalogRequest = Type.Object({
  ids: Type.Array(Id, { minItems: 1, maxItems: 100, description: 'Product ids and variant ids.' }),
  ...CatalogRequest.properties,
});

interface Input {
  id: string;
  match: 'exact' | 'featured';
}

export function lookupCatalog(outside: Visit, request: Static<typeof LookupCatalogRequest>): JsonMembers | Failure {
  const shelves = openShelves(outside, request);
  if (!shelves) return noStores();
  const { visit, messages } = shelves;
  const { range } = visit.shop.catalog;
  const found = new Map<Product, Map<Variant, Input[]>>();
  for (const id of new Set(request.ids)) {
    const exact = range.variant(id);
    const product = exact?.product ?? range.product(id);
    const variant = exact ?? (product && offeredVariants(shelves, product)[0]);
    if (!(exact ? [exact] : product?.variants)?.some((candidate) => visit.till.carries(candidate))) {
      messages.push(info('not_found', `This store has no product with the id ${id}.`));
    }
    if (!variant || !isOffered(shelves, variant)) continue;
    const inputs = found.get(variant.product) ?? new Map<Variant, Input[]>();
    inputs.set(variant, [...(inputs.get(variant) ?? []), { id, match: exact ? 'exact' : 'featured' }]);
    found.set(variant.product, inputs);
  }
  const views = new ProductViews(visit);
  const products = Array.from(found, ([product, inputs], position) => {
    const variants = [...inputs.keys()];
    messages.push(...productNotices(variants, `$.products[${position}]`));
    return views.of(product, variants, { ofVariant: (variant) => ({ inputs: inputs.get(variant) }) });
  });
  return joinMembers(listMember('products', products), membersOf({ messages: unlessEmpty(messages) }));
}
