import Type, { type Static } from 'typebox';
import type { Product } from '../catalog/product.ts';
import { InvalidInput } from '../errors.ts';
import { type JsonMembers, joinMembers, listMember, membersOf } from '../json-members.ts';
import { type Failure, unlessEmpty } from '../messages.ts';
import { Page, PageRequest } from '../paging.ts';
import type { Hit } from '../search/search-index.ts';
import { optionalText } from '../shop/request-fields.ts';
import { noStores, type Visit } from '../shop/visit.ts';
import { CatalogRequest, offeredVariants, openShelves, type Shelves } from './catalog-filters.ts';
import { ProductViews, productNotices } from './product-view.ts';

export const SearchCatalogRequest = Type.Object({
  query: optionalText(500, 'One ingredient or product. A whole recipe line works: "4 tbsp salted butter, melted".'),
  ...CatalogRequest.properties,
  pagination: Type.Optional(PageRequest),
});

export function searchCatalog(outside: Visit, request: Static<typeof SearchCatalogRequest>): JsonMembers | Failure {
  const query = request.query?.trim();
  if (!query && Object.keys(request.filters ?? {}).length === 0) {
    throw new InvalidInput('$.query', 'is required, unless there are filters to browse by.');
  }
  const shelves = openShelves(outside, request);
  if (!shelves) return noStores();
  const { visit, accepts, messages } = shelves;
  const page = new Page(request.pagination, { query, filters: request.filters });
  // One more than the page tells whether there is another.
  const count = page.offset + page.limit + 1;
  const hits = query ? visit.shop.search.search(query, { till: visit.till, accepts, count }) : browse(shelves, count);
  const hasMore = hits.length >= count;
  const views = new ProductViews(visit);
  const products = page.of(hits).map(({ product, variants }, position) => {
    messages.push(...productNotices(variants, `$.products[${position}]`));
    return views.of(product, variants);
  });
  return joinMembers(
    listMember('products', products),
    membersOf({
      pagination: page.pagination(hasMore, hasMore ? undefined : hits.length),
      // Where there are no prices, there is no need to say whose they are.
      messages: unlessEmpty(hits.length > 0 ? messages : messages.filter((message) => message.type !== 'info')),
    }),
  );
}

/** The first `count` products in the order of the shelves, with those that are sold out after all others. */
function browse(shelves: Shelves, count: number): Hit[] {
  const { shop, till } = shelves.visit;
  const { range } = shop.catalog;
  const lists = shelves.categories
    ? [...shelves.categories].map((path) => range.byCategory.get(path))
    : [range.products];
  const seen = new Set<Product>();
  const inStock: Hit[] = [];
  const soldOut: Hit[] = [];
  for (const products of lists) {
    for (const product of products ?? []) {
      const variants = offeredVariants(shelves, product);
      if (variants.length === 0 || seen.has(product)) continue;
      seen.add(product);
      (variants.some((variant) => till.canSell(variant)) ? inStock : soldOut).push({ product, variants });
      if (inStock.length === count) return inStock;
    }
  }
  return inStock.concat(soldOut).slice(0, count);
}
