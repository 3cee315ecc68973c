import type { Item } from '../catalog/item.ts';
import { UserError } from '../errors.ts';
import { describeChange } from './describe.ts';
import type { Row } from './formats/table.ts';
import { Guard } from './guards.ts';
import { ItemIndex, idFieldOf, readId } from './item-index.ts';
import { Merge } from './merge.ts';
import { counted, Findings } from './report.ts';
import { Parsers } from './rows/parsers.ts';
import { readProduct, readTitle } from './rows/product.ts';
import { readTerms } from './rows/terms.ts';
import type { Run } from './run.ts';
import { dropPrices } from './unit-changes.ts';
import { CodeIndex, parseBarcode } from './values/codes.ts';

const MAX_PRODUCTS = 1_000_000;

type Batches = () => AsyncIterable<Row[]>;

/** What a file makes of the shop's products. */
export class ProductImport {
  /** Of a file that lists products store by store: those that none of their rows describes properly. */
  readonly unreadable = new Set<string>();
  readonly #run: Run;
  readonly #old: Map<string, Item>;
  readonly #findings: Findings;
  readonly #parsers: Parsers;
  readonly #guard = new Guard();
  readonly #merge: Merge<Item>;
  readonly #titlesWithoutId = new Set<string | undefined>();
  #knownId: (code: string) => string | undefined = () => undefined;

  constructor(run: Run, old: Map<string, Item>, findings: Findings) {
    const { shop, sheet } = run;
    [this.#run, this.#old, this.#findings] = [run, old, findings];
    this.#parsers = new Parsers(shop, sheet.conventions, shop.settings.time_zone);
    this.#merge = new Merge<Item>(
      old,
      {
        kind: 'products',
        idField: idFieldOf(sheet.cells),
        newEntries: () => new Map(),
        describe: (id, item, was) => `${id} ${item.title}${describeChange(item, was, shop.currency)}`,
        compare: (_, item, was) => this.#guard.compare(item, was),
      },
      findings,
    );
  }

  /** From a file with one row for each product. */
  async fromRows(batches: Batches): Promise<Map<string, Item>> {
    const { sheet, options } = this.#run;
    await this.#eachRow(batches, this.#findings, (id) =>
      this.#merge.take(sheet.cells, id, () => this.#readItem(id, options.delta ? this.#old.get(id) : undefined)),
    );
    return this.#finish(!options.delta);
  }

  /**
   * From a file with a row for each product and store. A product's first good row describes it, and prices and stock
   * go to the shelves, where bad rows are reported too. Only a file for every store can withdraw a product.
   */
  async fromListings(batches: Batches, isForAllStores: boolean): Promise<Map<string, Item>> {
    const { sheet, options } = this.#run;
    const unreported = new Findings();
    await this.#eachRow(batches, unreported, (id) => {
      if (this.#merge.has(id)) return;
      const item = sheet.cells.attempt(unreported, () => this.readListing(id, isForAllStores));
      if (!item) return void this.unreadable.add(id);
      this.unreadable.delete(id);
      this.#merge.take(sheet.cells, id, () => item);
    });
    for (const id of this.unreadable) this.#merge.keep(id);
    return this.#finish(isForAllStores && !options.delta);
  }

  /** The product's own price serves stores that have none, so one store's file does not change it. */
  readListing(id: string, setsPrice = false): Item {
    const { cells } = this.#run.sheet;
    cells.checkShape();
    const old = this.#old.get(id);
    const item = this.#readItem(id, old);
    const kept = old?.soldBy === item.soldBy ? old : undefined;
    if (old && !kept && !setsPrice && !this.#run.options.confirm) {
      cells.refuse(
        (['sold_by', 'weighed'] as const).find((field) => cells.hasColumn(field)) ?? 'price',
        `would change the unit of other stores' prices, from ${old.soldBy ?? 'each'} to ${item.soldBy ?? 'each'}. If that is right, import with --confirm`,
      );
    }
    const { salePrice, saleStart, saleEnd, memberPrice, availability, stock, countedAt, aisle } = kept ?? {};
    const price = kept && !setsPrice ? kept.price : item.price;
    return { ...item, price, salePrice, saleStart, saleEnd, memberPrice, availability, stock, countedAt, aisle };
  }

  /** The id that the shop has for a code of the file. */
  idOf(code: string): string {
    // Scripts that take ids for numbers write 101 as 101.0.
    const whole = this.#old.has(code) ? code : code.replace(/^(\d+)\.0+$/, '$1');
    return this.#knownId(code) ?? (this.#old.has(whole) ? whole : code);
  }

  async #eachRow(batches: Batches, findings: Findings, take: (id: string) => void): Promise<void> {
    const { cells } = this.#run.sheet;
    await this.#learnOtherCodes(batches);
    for await (const batch of batches()) {
      for (const row of batch) {
        const code = cells.at(row).attempt(findings, () => readId(cells));
        if (code === undefined) this.#titlesWithoutId.add(readTitle(cells));
        else take(this.idOf(code));
      }
      if (this.#merge.size + this.unreadable.size + this.#titlesWithoutId.size > MAX_PRODUCTS) {
        throw new UserError('The file has more than 1,000,000 products, which is the limit.');
      }
    }
  }

  /** A product keeps its id when a file knows it by barcode, or when a spreadsheet has dropped the id's leading zeros. */
  async #learnOtherCodes(batches: Batches): Promise<void> {
    const { cells } = this.#run.sheet;
    if (idFieldOf(cells) === 'gtin') {
      const index = new ItemIndex(this.#old);
      this.#knownId = (code) => index.findBy('gtin', code)?.id;
      return;
    }
    const unlisted = new Set([...this.#old.keys()].filter((id) => /^0\d+$/.test(id)));
    if (unlisted.size === 0) return;
    for await (const batch of batches()) for (const row of batch) unlisted.delete(cells.at(row).text('id') ?? '');
    const index = new CodeIndex(unlisted);
    this.#knownId = (code) => (code.startsWith('0') || this.#old.has(code) ? undefined : index.find(code));
  }

  #readItem(id: string, base: Item | undefined): Item {
    const { sheet, startedAt } = this.#run;
    const { cells, conventions } = sheet;
    const isByBarcode = idFieldOf(cells) === 'gtin';
    if (isByBarcode && this.#old.has(id) && !this.#knownId(cells.text('gtin') ?? '')) {
      cells.refuse('gtin', 'is the id of a product with another barcode. Give the file a column of ids');
    }
    const item: Partial<Item> = { ...base, id };
    readProduct(cells, this.#parsers, item);
    const isNewUnit = base !== undefined && base.soldBy !== item.soldBy;
    if (isNewUnit) dropPrices(item);
    readTerms(cells, this.#parsers, item, item.soldBy ?? 'each', startedAt);
    if (item.price === undefined) {
      cells.refuse('price', `is empty, and a product needs a price${isNewUnit ? ' in its new unit' : ''}`);
    }
    if (cells.has('gtin')) {
      // A barcode is not worth withholding a product for.
      const read = (): { gtin?: string } => ({
        gtin: cells.value('gtin', (text) => parseBarcode(text, conventions.add_check_digits ?? false)),
      });
      item.gtin = (cells.attempt(isByBarcode ? new Findings() : this.#findings, read) ?? this.#old.get(id))?.gtin;
    }
    return item as Item;
  }

  async #finish(withdraws: boolean): Promise<Map<string, Item>> {
    const findings = this.#findings;
    for (const item of this.#old.values()) if (this.#titlesWithoutId.has(item.title)) this.#merge.keep(item.id);
    const items = await this.#merge.finish(withdraws);
    findings.concerns.push(...this.#guard.concerns(findings.tally('products').withdrawn, this.#old.size));
    const restricted = [...items.values()].filter((item) => item.minimumAge).length;
    if (restricted > 0) {
      findings.notes.push(`Age-restricted, as alcohol, tobacco or by minimum_age: ${counted(restricted, 'product')}.`);
    }
    if (this.#parsers.unusableLinks > 0) {
      findings.notes.push(`Left out, as they are not web addresses: ${counted(this.#parsers.unusableLinks, 'link')}.`);
    }
    return items;
  }
}
