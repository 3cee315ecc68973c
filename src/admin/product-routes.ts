import Type from 'typebox';
import { findItems } from '../catalog/find-items.ts';
import type { Availability, Item } from '../catalog/item.ts';
import { STOCK_SCALE, type Variant } from '../catalog/product.ts';
import { InvalidInput, NoSuchThing } from '../errors.ts';
import { importOneRow, invalidValue } from '../importing/edits.ts';
import { pushChanges } from '../importing/push-changes.ts';
import { Till } from '../pricing/till.ts';
import { imageUrls, type Shop } from '../shop/shop.ts';
import { pageSize } from './paging.ts';
import { type AdminRoute, adminRoute, WithStatus } from './route.ts';

/** One transaction of this many keeps carts waiting for well under a quarter of a second. */
const MAX_CHANGES = 2000;

const orNull = <Schema extends Type.TSchema>(schema: Schema): Type.TOptional<Type.TUnion<[Schema, Type.TNull]>> =>
  Type.Optional(Type.Union([schema, Type.Null()]));

const Code = Type.String({ minLength: 1, maxLength: 200 });
// Text, since a bare 349 could be cents or dollars.
const Price = orNull(Type.String({ maxLength: 60, description: 'As in a file: "3.49" or "3.49 USD".' }));
const Cents = orNull(Type.Integer({ minimum: 0, description: 'In minor units.' }));

const TERMS = {
  price: Price,
  sale_price: Price,
  member_price: Price,
  price_cents: Cents,
  sale_price_cents: Cents,
  member_price_cents: Cents,
  sale_price_effective_date: orNull(Type.String({ maxLength: 100, description: '2026-12-01/2026-12-24' })),
  availability: orNull(Type.String({ maxLength: 40, description: 'in_stock or out_of_stock' })),
  quantity: orNull(Type.Number({ description: 'null stops counting.' })),
};

const Change = Type.Object(
  {
    store_code: Code,
    id: Code,
    ...TERMS,
    pickup_method: orNull(Type.String({ maxLength: 40 })),
    instore_product_location: orNull(Code),
  },
  { additionalProperties: false, description: 'Fields that are left out stay as they are; null empties one.' },
);

export interface ProductView extends Pick<Item, 'id' | 'title' | 'brand' | 'size' | 'gtin' | 'category'> {
  image?: string;
  sold_by: 'each' | 'lb' | 'kg';
  minimum_age?: number;
}

/** Prices are in minor units, for one piece or, for weighed goods, one pound or kilogram. */
export interface StoreTerms {
  carried: boolean;
  price: number;
  regular_price: number;
  /** Whether the store has a price of its own, which a change to the product leaves alone. */
  has_own_price: boolean;
  availability: Availability;
  quantity: number | null;
}

export interface ProductList {
  total: number;
  currency: string;
  store?: string;
  products: (ProductView & StoreTerms)[];
}

export interface ProductDetail {
  currency: string;
  product: ProductView & { description?: string; regular_price: number; sale_price?: number };
  stores: (StoreTerms & { store_code: string; name: string })[];
}

function productView(shop: Shop, variant: Variant): ProductView {
  const { id, title, brand, size, gtin, category, soldBy = 'each', minimumAge } = variant.item;
  const image = imageUrls(shop, variant)[0];
  return { id, title, brand, size, gtin, category, image, sold_by: soldBy, minimum_age: minimumAge };
}

function termsAt(shop: Shop, storeId: string, variant: Variant): StoreTerms {
  const till = new Till(shop.catalog, { storeId, method: 'delivery', isMember: false, now: Date.now() });
  const own = shop.catalog.shelf(storeId).rowAt(variant.slot);
  const count = till.count(variant);
  return {
    carried: till.carries(variant),
    price: till.price(variant).rate,
    regular_price: own.price ?? variant.item.price,
    has_own_price: own.price !== undefined,
    availability: till.availability(variant),
    quantity: count ? count.amount / STOCK_SCALE : null,
  };
}

function variantIn(shop: Shop, id = ''): Variant {
  const variant = shop.catalog.range.variant(id);
  if (!variant) throw new NoSuchThing('There is no such product.');
  return variant;
}

function productDetail(shop: Shop, id: string | undefined): ProductDetail {
  const variant = variantIn(shop, id);
  const { description, price, salePrice } = variant.item;
  return {
    currency: shop.currency,
    product: { ...productView(shop, variant), description, regular_price: price, sale_price: salePrice },
    stores: shop.stores.all.map(({ id, name }) => ({ store_code: id, name, ...termsAt(shop, id, variant) })),
  };
}

export const PRODUCT_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_products',
    summary: "Lists products with one store's prices and stock, sold out or not.",
    scope: 'catalog',
    method: 'GET',
    path: '/products',
    query: Type.Object({
      query: Type.Optional(Type.String({ maxLength: 200, description: 'Words of a name or category, or a code.' })),
      store: Type.Optional(Type.String({ maxLength: 200, description: 'The default store if left out.' })),
      offset: Type.Optional(Type.Integer({ minimum: 0 })),
      limit: pageSize({ usual: 50, most: 500 }),
    }),
    async run({ services, query: { query = '', store, offset = 0, limit = 50 } }): Promise<ProductList> {
      const shop = services.live.current;
      const storeId = (store ? shop.stores.get(store) : shop.stores.defaultStore)?.id;
      if (store && !storeId) throw new InvalidInput('$.store', "is not one of the shop's stores.");
      const found = findItems(shop.catalog.range, query);
      const products = found
        .slice(offset, offset + limit)
        .map((variant) => ({ ...productView(shop, variant), ...termsAt(shop, storeId ?? '', variant) }));
      return { total: found.length, currency: shop.currency, store: storeId, products };
    },
  }),
  adminRoute({
    name: 'get_product',
    summary: 'Gives a product with its price and stock at each store.',
    scope: 'catalog',
    method: 'GET',
    path: '/products/{id}',
    run: async ({ services, params }) => productDetail(services.live.current, params.id),
  }),
  adminRoute({
    name: 'change_product',
    summary: "Changes a product's prices or stock at one store, or, with no store_code, on the product itself.",
    scope: 'catalog',
    method: 'PATCH',
    path: '/products/{id}',
    body: Type.Object({ store_code: Type.Optional(Code), ...TERMS }, { additionalProperties: false }),
    async run({ services: { database, live }, params, body }) {
      await live.refresh();
      const { id } = variantIn(live.current, params.id).item;
      if (body.store_code === undefined) await importOneRow(database, 'products', { ...body, id });
      else {
        const [problem] = (await pushChanges(database, live.current, [{ ...body, id }])).problems;
        if (problem) throw invalidValue(problem);
      }
      await live.refresh();
      return productDetail(live.current, id);
    },
  }),
  adminRoute({
    name: 'push_changes',
    summary: 'Changes prices and stock between imports. Bad changes are reported, and the others apply.',
    scope: 'catalog',
    method: 'POST',
    path: '/inventory/changes',
    body: Type.Object({ changes: Type.Array(Change, { minItems: 1, maxItems: MAX_CHANGES }) }),
    bodyLimit: 4 * 1024 ** 2,
    async run({ services: { database, live }, body, note }) {
      await live.showChanges();
      const isKnown = ({ id }: { id: string }): boolean => live.current.catalog.range.variant(id) !== undefined;
      // The product may come from an import that this node is still loading.
      if (!body.changes.every(isKnown)) await live.followImports();
      const report = await pushChanges(database, live.current, body.changes);
      await live.showChanges();
      note(`${report.applied} of ${body.changes.length} changes`);
      return new WithStatus(report.applied > 0 ? 200 : 422, report);
    },
  }),
];
