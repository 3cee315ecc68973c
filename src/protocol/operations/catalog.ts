import { GetProductRequest, getProduct } from '../../browsing/get-product.ts';
import { LookupCatalogRequest, lookupCatalog } from '../../browsing/lookup-catalog.ts';
import { SearchCatalogRequest, searchCatalog } from '../../browsing/search-catalog.ts';
import { CAPABILITY, SCOPE } from '../../ucp.ts';
import { type Operation, operation } from '../operation.ts';

export const CATALOG_OPERATIONS: Operation[] = [
  operation({
    name: 'search_catalog',
    title: 'Search products',
    description:
      "Searches one store's shelves. Make one call for each ingredient, with its amount if you have one. The first " +
      "product's first variant is the best match; put that variant's id in the cart. No products means that the " +
      'store does not sell it. Prices are in minor units (cents).',
    capability: CAPABILITY.catalogSearch,
    scopes: [SCOPE.catalogSearch],
    method: 'POST',
    path: '/catalog/search',
    input: { container: 'catalog', schema: SearchCatalogRequest },
    list: 'products',
    effect: 'reads',
    run: ({ visit, input }) => searchCatalog(visit, input),
  }),
  operation({
    name: 'lookup_catalog',
    title: 'Look up products',
    description: 'Gives the current price and stock of up to 100 products or variants whose ids you already have.',
    capability: CAPABILITY.catalogLookup,
    scopes: [SCOPE.catalogLookup],
    method: 'POST',
    path: '/catalog/lookup',
    input: { container: 'catalog', schema: LookupCatalogRequest },
    list: 'products',
    effect: 'reads',
    run: ({ visit, input }) => lookupCatalog(visit, input),
  }),
  operation({
    name: 'get_product',
    title: 'Get a product',
    description: "Gives one product in full: its sizes and varieties, each one's price and stock, and any notices.",
    capability: CAPABILITY.catalogLookup,
    scopes: [SCOPE.catalogLookup],
    method: 'POST',
    path: '/catalog/product',
    input: { container: 'catalog', schema: GetProductRequest },
    effect: 'reads',
    run: ({ visit, input }) => getProduct(visit, input),
  }),
];
