import { onTestFinished } from 'vitest';
import { startServer } from '../../src/app.ts';
import { shopForTest, TestShop } from '../support/shop.ts';

export const STORES = 'Store code,Business name\nA,North\nB,South\n';
export const PRODUCTS = 'id,title,price\nmilk,Whole Milk,3.49\neggs,Large Eggs,2.99\nrice,White Rice,1.50\n';

export function csv(header: string, count: number, row: (index: number) => string) {
  return `${[header, ...Array.from({ length: count }, (_, index) => row(index))].join('\n')}\n`;
}

/** A shop with two stores, and the admin API's view of it. */
export async function grocer(options = {}) {
  const shop = await shopForTest({ stores: STORES, ...options });
  const admin = await shop.admin();
  return {
    shop,
    admin,
    /** Gives the import's report, or the refusal. */
    async send(kind, file, query = {}) {
      const { status, body } = await admin('POST', `/imports/${kind}?${new URLSearchParams(query)}`, file);
      return { status, ...(body.report ?? body) };
    },
    /** The same by way of an upload, which takes a mapping of `columns`. */
    async upload(kind, file, options = {}) {
      const { id } = (await admin('POST', '/uploads', file)).body;
      const { status, body } = await admin('POST', `/uploads/${id}/import`, { kind, ...options });
      return { status, ...(body.report ?? body) };
    },
    /** Serves the same database again, and gives that node's admin API. */
    async secondNode() {
      const server = await startServer({ ...shop.storage, port: 0, logLevel: 'error' });
      onTestFinished(() => server.close());
      return new TestShop(shop.storage, server).admin();
    },
    item: (id) => shop.server.services.live.current.catalog.range.variant(id)?.item,
    /** What shoppers can buy at a store: each id with its price. */
    async prices(store = 'A') {
      const { products } = (await admin('GET', `/products?store=${store}&limit=500`)).body;
      const onSale = products.filter((product) => product.carried && product.availability === 'in_stock');
      return Object.fromEntries(onSale.map((product) => [product.id, product.price]));
    },
  };
}
