import { createWriteStream, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { WEEKDAYS } from '../../src/locations/store.ts';
import { present, ROOT } from '../../test/support/presence.ts';
import { seeded } from './random.ts';

export const STORE_IDS = Array.from({ length: 40 }, (_, index) => `S${String(index + 1).padStart(2, '0')}`);

export interface SourceProduct {
  id: string;
  title: string;
  product_type: string;
}

export function readCsv<Row>(path: string): Row[] {
  return parse(readFileSync(path), { columns: true, relax_quotes: true }) as Row[];
}

/** Instacart's 49,688 products; where that data is not present, the demo's, repeated to the same number. */
export function sourceProducts(): SourceProduct[] {
  if (!present.data) {
    const demo = readCsv<SourceProduct>(join(ROOT, 'demo/products.csv'));
    return Array.from({ length: 49_688 }, (_, index) => {
      const { title, product_type } = demo[index % demo.length] as SourceProduct;
      return { id: String(index + 1), title, product_type };
    });
  }
  const read = (name: string): Record<string, string>[] =>
    readCsv(join(present.data as string, 'instacart', `${name}.csv`));
  const aisles = new Map(read('aisles').map((row) => [row.aisle_id, row.aisle]));
  const departments = new Map(read('departments').map((row) => [row.department_id, row.department]));
  return read('products').map((row) => ({
    id: row.product_id as string,
    title: row.product_name as string,
    product_type: `${departments.get(row.department_id)} > ${aisles.get(row.aisle_id)}`,
  }));
}

export interface ShopFiles {
  stores: string;
  products: string;
  inventory: string;
  ids: string[];
}

export interface ShopSize {
  /** 10 gives each product under nine further brands. */
  times?: number;
  /** The share of inventory rows that are sold out. */
  soldOut?: number;
}

const BRANDS = ['Alder', 'Brackley', 'Corvane', 'Dunmore', 'Elsworth', 'Fenwick', 'Garrow', 'Halden', 'Ivers'];

/** Writes a 40-store chain's three files, with generated prices and an inventory row for every product and store. */
export async function writeShopFiles(folder: string, { times = 1, soldOut = 0.03 }: ShopSize = {}): Promise<ShopFiles> {
  mkdirSync(folder, { recursive: true });
  const random = seeded(1);
  const source = sourceProducts();
  const products = Array.from({ length: times }, (_, copy) =>
    source.map(({ id, title, product_type }) => ({
      id: copy === 0 ? id : `${id}-${copy}`,
      title,
      brand: BRANDS[copy - 1] ?? '',
      product_type,
      cents: 49 + Math.floor(random() * 150) * 10,
    })),
  ).flat();
  const dollars = (cents: number): string => `${(cents / 100).toFixed(2)} USD`;

  function* inventory(): Generator<string> {
    yield 'store_code,id,availability,quantity,price\n';
    for (const store of STORE_IDS) {
      const rows = products.map(({ id, cents }) => {
        const stock = random() < soldOut ? 'out_of_stock,0' : `in_stock,${20 + Math.floor(random() * 200)}`;
        return `${store},${id},${stock},${dollars(cents + Math.floor(random() * 5) * 10)}\n`;
      });
      yield rows.join('');
    }
  }

  const stores = STORE_IDS.map((id, index) => ({
    'Store code': id,
    'Business name': `Lakeside Market ${index + 1}`,
    'Postal code': String(60_601 + index),
    Latitude: (41.7 + (index % 8) * 0.04).toFixed(2),
    Longitude: (-87.62 - Math.floor(index / 8) * 0.04).toFixed(2),
    'Delivery radius': '8 km',
    ...Object.fromEntries(WEEKDAYS.map((day) => [`${day} hours`, '07:00-22:00'])),
  }));
  const write = async (name: string, content: Iterable<string>): Promise<string> => {
    await pipeline(content, createWriteStream(join(folder, name)));
    return join(folder, name);
  };
  const productRows = products.map(({ cents, ...product }) => ({ ...product, price: dollars(cents) }));
  return {
    stores: await write('stores.csv', [stringify(stores, { header: true })]),
    products: await write('products.csv', [stringify(productRows, { header: true })]),
    inventory: await write('inventory.csv', inventory()),
    ids: products.map(({ id }) => id),
  };
}
