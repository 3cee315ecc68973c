import { stringify } from 'csv-stringify/sync';

export const STORES = 'Store code,Business name,Postal code\nnorth,North,60614\nsouth,South,60657\n';

/** A product file from titles, or rows, by category. A row's id is its title unless it has one. */
export function productFile(shelves) {
  const rows = Object.entries(shelves).flatMap(([product_type, products]: [string, any]) =>
    products.map((product) => {
      const row = typeof product === 'string' ? { title: product } : product;
      return { id: idOf(row.title), price: '2.00 USD', product_type, ...row };
    }),
  );
  return stringify(rows, { header: true, columns: [...new Set<string>(rows.flatMap(Object.keys))] });
}

export function idOf(title) {
  return title.replace(/[^a-z\d]+/gi, '_');
}

/** The first variant of each hit. */
export async function idsFound(shop, query, more = {}) {
  const { products } = await shop.agent.call('search_catalog', { query, ...more });
  return products.map(({ variants }) => variants[0].id);
}
