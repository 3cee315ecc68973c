import Type, { type Static } from 'typebox';
import type { Range } from '../catalog/catalog.ts';
import { categoriesWithin, categoryTree } from '../catalog/categories.ts';
import type { Product, Variant } from '../catalog/product.ts';
import type { Hints } from '../locations/place.ts';
import { type Message, warning } from '../messages.ts';
import { Amount, Context, Id, LOCALITY_FIELDS, PASSIVE_FIELDS } from '../shop/request-fields.ts';
import { enterStore, type StoreVisit, type Visit } from '../shop/visit.ts';
import { methodsOf } from './product-view.ts';

const Filters = Type.Object({
  categories: Type.Optional(
    Type.Array(Type.String({ maxLength: 750 }), {
      maxItems: 50,
      description: 'Any of these, with all below them. Such as "Produce" or "Produce > Fruit".',
    }),
  ),
  price: Type.Optional(
    Type.Object({ min: Type.Optional(Amount), max: Type.Optional(Amount) }, { description: 'In minor units (cents).' }),
  ),
  methods: Type.Optional(Type.Array(Id, { maxItems: 10, description: 'pickup, or shipping for home delivery.' })),
  fulfills_to: Type.Optional(Type.Object({ location: Type.Optional(Id), ...LOCALITY_FIELDS })),
});

/** What all three catalog operations take. */
export const CatalogRequest = Type.Object({
  context: Type.Optional(Context),
  filters: Type.Optional(Filters),
  ...PASSIVE_FIELDS,
});

/** One store's shelves, as a request's filters leave them. */
export interface Shelves {
  visit: StoreVisit;
  /** The category paths that pass, where the request names some. */
  categories?: Set<string>;
  /** Left out where everything passes. */
  accepts?: (variant: Variant) => boolean;
  messages: Message[];
}

const MOST_CATEGORIES_NAMED = 40;

/** Without this, an agent that guessed a category's name would conclude that the product is not sold. */
function noSuchCategory(range: Range): Message {
  const names = categoryTree(range)
    .slice(0, MOST_CATEGORIES_NAMED)
    .map(({ name }) => name);
  const known = names.length > 0 ? `, or use one such as: ${names.join('; ')}` : '';
  return warning('category_not_found', `The shop has no such category. Search without this filter${known}.`);
}

export function openShelves(outside: Visit, request: Static<typeof CatalogRequest>): Shelves | undefined {
  const { context, filters = {} } = request;
  const destination: Hints | undefined =
    filters.fulfills_to?.location || filters.fulfills_to?.postal_code ? filters.fulfills_to : undefined;
  const visit = enterStore(outside, destination ?? context);
  if (!visit) return undefined;
  const { shop, till } = visit;
  const messages = [...visit.place.messages];
  const tests: ((variant: Variant) => boolean)[] = [];

  // A hint may fall back to another place; a filter may not.
  const country = filters.fulfills_to?.address_country && shop.stores.countryOf(filters.fulfills_to);
  const isAbroad = country && !shop.stores.all.some((store) => shop.stores.countryOf(store.address) === country);
  if (isAbroad || (destination && visit.place.isFallback)) tests.push(() => false);

  const categories = filters.categories?.length ? categoriesWithin(shop.catalog.range, filters.categories) : undefined;
  if (categories?.size === 0) messages.push(noSuchCategory(shop.catalog.range));
  if (categories)
    tests.push(({ item }) => categories.has(item.category ?? '') || categories.has(item.googleCategory ?? ''));

  if (filters.price && (context?.currency?.toUpperCase() ?? shop.currency) !== shop.currency) {
    messages.push(
      warning('filter_ignored', `The price filter was not applied: this shop's prices are in ${shop.currency}.`),
    );
  } else if (filters.price) {
    const { min = 0, max = Infinity } = filters.price;
    tests.push((variant) => {
      const { amount } = till.price(variant);
      return min <= amount && amount <= max;
    });
  }

  const methods = filters.methods?.map((method) => (method === 'delivery' ? 'shipping' : method));
  if (methods?.length) tests.push((variant) => methodsOf(visit, variant).some((method) => methods.includes(method)));

  const unknown = Object.keys(filters).filter((name) => !Object.hasOwn(Filters.properties, name));
  if (unknown.length > 0) {
    messages.push(warning('filter_ignored', `These filters are not supported: ${unknown.join(', ').slice(0, 200)}.`));
  }
  const accepts = tests.length > 0 ? (variant: Variant): boolean => tests.every((test) => test(variant)) : undefined;
  return { visit, categories, accepts, messages };
}

export function isOffered({ visit, accepts }: Shelves, variant: Variant): boolean {
  return visit.till.carries(variant) && (accepts?.(variant) ?? true);
}

/** The product's variants that pass, with those that can be bought first. Loose weight stays last. */
export function offeredVariants(shelves: Shelves, product: Product): Variant[] {
  const rank = (variant: Variant): number => (variant.quantityUnit ? 2 : shelves.visit.till.canSell(variant) ? 0 : 1);
  return product.variants.filter((variant) => isOffered(shelves, variant)).sort((a, b) => rank(a) - rank(b));
}
