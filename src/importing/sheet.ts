import type { FileHandle } from 'node:fs/promises';
import { UserError } from '../errors.ts';
import { type Field, headerKey, standardField } from './fields.ts';
import type { OpenFiles } from './formats/files.ts';
import { headingOf, lonePlace } from './formats/headings.ts';
import { openTable } from './formats/open-table.ts';
import { isSummaryRow, type Places } from './formats/summary-rows.ts';
import { HEADER_ROWS, MAX_COLUMNS, peek, type Row, type Table, TOO_MANY_COLUMNS } from './formats/table.ts';
import { idFieldOf } from './item-index.ts';
import type { KnownNames } from './known-names.ts';
import { type Column, type Mapping, matchColumns, savedMappingFor } from './mapping/columns.ts';
import type { SavedMapping } from './mapping/saved.ts';
import { suggestSoldBy } from './mapping/sold-by.ts';
import { suggestFields } from './mapping/suggestions.ts';
import type { ImportKind } from './report.ts';
import { Cells, cleanCell } from './rows/cells.ts';
import type { Conventions } from './rows/parsers.ts';
import type { ImportOptions } from './run.ts';
import { lackCheckDigits } from './values/codes.ts';
import { dateOrderOf } from './values/dates.ts';
import { decimalMarkOf } from './values/numbers.ts';

const SAMPLE_ROWS = 2000;
const MAX_HEADER_LENGTH = 300;
const MAX_HEADINGS = 10_000;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/** A table whose header has been found and understood. */
export class Sheet {
  /** As asked, except that Instacart's inventory file is one of products, which it also lists for each store. */
  readonly kind: ImportKind;
  readonly cells = new Cells();
  readonly columns: Column[];
  readonly saved: SavedMapping | undefined;
  /** What the grocer has said, now or before, of how the file writes values. */
  readonly stated: Mapping;
  readonly conventions: Conventions;
  /** The first rows below the header. */
  readonly sample: Row[];
  readonly table: Table;
  rowsRead = 0;
  /** Totals and footers, which are left out. */
  readonly summaries = { count: 0, firstLine: 0 };
  /** Of sections, which are left out too. */
  readonly headings = new Set<string>();
  readonly #rest: AsyncIterable<Row[]>;
  readonly #headerRow: Row;
  /** By length. */
  readonly #headerTexts: (string[] | undefined)[] = [];
  readonly #places: Places;
  /** Where a section's heading may stand. */
  readonly #headingPlaces: number[];

  static async open(file: FileHandle, files: OpenFiles, options: ImportOptions, saved: SavedMapping[]): Promise<Sheet> {
    const countHeaders = headerCounter(options, saved);
    return Sheet.of(await openTable(file, files, { encoding: options.encoding, countHeaders }), options, saved);
  }

  static async of(table: Table, options: ImportOptions, saved: SavedMapping[] = []): Promise<Sheet> {
    const { head, all } = await peek(
      table.batches,
      (some) => some.reduce((sum, rows) => sum + rows.length, 0) > SAMPLE_ROWS,
    );
    const rows = head.flat();
    const header = table.header ? { line: 0, cells: table.header } : findHeader(rows, headerCounter(options, saved));
    if (!header) throw new UserError(table.truncation ?? 'The file is empty.');
    if (header.cells.length > MAX_COLUMNS) throw new UserError(TOO_MANY_COLUMNS);
    return new Sheet({ table, header, rows, all }, options, saved);
  }

  private constructor(
    { table, header, rows, all }: { table: Table; header: Row; rows: Row[]; all: AsyncIterable<Row[]> },
    options: ImportOptions,
    saved: SavedMapping[],
  ) {
    [this.table, this.#headerRow, this.#rest] = [table, header, all];
    const names = header.cells.map((cell) => cell?.trim().slice(0, MAX_HEADER_LENGTH) ?? '');
    for (const name of names.filter(Boolean)) {
      this.#headerTexts[name.length] = [...(this.#headerTexts[name.length] ?? []), name.toLowerCase()];
    }
    const keys = names.map(headerKey);
    const isInstacart = options.kind === 'inventory' && keys.includes('lookupcode') && keys.includes('itemname');
    this.kind = isInstacart ? 'products' : options.kind;
    this.saved = savedMappingFor(options.kind, names, saved);
    this.columns = matchColumns(names, { ...options, kind: this.kind }, this.saved);
    if (options.acceptSuggestions && this.kind === 'products') suggestSoldBy(this.columns, this.#dataRows(rows));
    for (const column of this.columns) this.cells.addColumn(column.header, column.field);
    const placeOf = (field: Field): number => this.columns.findIndex((column) => column.field === field);
    this.#places = {
      id: placeOf(this.kind === 'stores' ? 'store_code' : idFieldOf(this.cells)),
      title: placeOf('title'),
      store: placeOf('store_code'),
    };
    const data = this.#dataRows(rows).filter((row) => !this.#isSummary(row));
    // In a bare list of ids, a lone cell is no heading.
    const isFilled = data.filter((row) => lonePlace(row) < 0).length >= data.length / 2;
    const mayHaveHeadings = isFilled && !table.header && this.kind !== 'stores';
    const { id, title } = this.#places;
    this.#headingPlaces = mayHaveHeadings ? [0, id, title, placeOf('department'), placeOf('product_type')] : [];
    this.sample = data.filter((row) => !headingOf(row, this.#headingPlaces));
    this.cells.usualWidth = Math.min(...this.sample.slice(0, SAMPLE_ROWS).map((row) => row.cells.length));
    // A spreadsheet's cells have addresses, and so cannot slip.
    this.cells.writesCents = !table.storesNumbers && this.sampleOf('price').some((price) => /[.,]\d/.test(price));
    this.stated = {
      decimal_mark: options.decimal_mark ?? this.saved?.decimal_mark,
      date_order: options.date_order ?? this.saved?.date_order,
      add_check_digits: options.add_check_digits ?? this.saved?.add_check_digits,
    };
    this.conventions = this.#readConventions();
  }

  /** The rows below the header. They can be read once. One that names something `known` is no total or heading. */
  async *batches(known?: KnownNames): AsyncGenerator<Row[]> {
    for await (const batch of this.#rest) {
      for (const header of this.table.header?.slice(this.columns.length) ?? []) {
        const named = standardField(this.kind, header);
        const field = named && !this.cells.hasColumn(named) ? named : null;
        this.columns.push({ header, field, source: field && 'standard' });
        this.cells.addColumn(header, field);
      }
      const rows: Row[] = [];
      for (const row of this.#dataRows(batch)) {
        if (this.#isSummary(row) && !(await known?.hasId(cleanCell(row.cells[this.#places.id])))) {
          if (this.summaries.count++ === 0) this.summaries.firstLine = row.line;
          continue;
        }
        const heading = headingOf(row, this.#headingPlaces);
        if (!heading || (await known?.has(heading))) rows.push(row);
        else if (this.headings.size < MAX_HEADINGS) this.headings.add(heading);
      }
      this.rowsRead += rows.length;
      yield rows;
    }
  }

  sampleOf(...fields: Field[]): string[] {
    return this.sample.flatMap((row) => fields.flatMap((field) => this.cells.at(row).texts(field)));
  }

  /** Without empty rows, ruled lines, and the header that a paged report or joined files repeat. */
  #dataRows(rows: Row[]): Row[] {
    if (this.table.header) return rows;
    const { line, cells: header } = this.#headerRow;
    const data = rows.filter((row) => row.line > line && row.cells.some(saysSomething) && !this.#repeatsHeader(row));
    for (const row of data) {
      while (row.cells.length < header.length) {
        row.cells.push('');
        row.isShort = true;
      }
    }
    return data;
  }

  /** Refuses a second header that is unlike the first, since the rows below it would be read under the wrong one. */
  #repeatsHeader({ line, cells }: Row): boolean {
    if (!this.#isHeaderText(cells[0]) && !this.#isHeaderText(cells[1])) return false;
    const keys = cells.slice(0, MAX_COLUMNS).map((cell) => headerKey(cell?.slice(0, MAX_HEADER_LENGTH) ?? ''));
    const header = this.columns.map((column) => headerKey(column.header));
    if (header.every((key, place) => key === (keys[place] ?? ''))) return true;
    const named = new Set(keys.filter((key) => key && header.includes(key))).size;
    if (named < 2 || named <= keys.filter(Boolean).length / 2) return false;
    throw new UserError(
      `Line ${line} is a second header, with other columns than line ${this.#headerRow.line}. Import each table as a file of its own.`,
    );
  }

  /** The length rules out most cells, and more quickly than their text. */
  #isHeaderText(cell: Row['cells'][number]): boolean {
    const text = cell?.trim() ?? '';
    return this.#headerTexts[text.length]?.includes(text.toLowerCase()) ?? false;
  }

  #isSummary(row: Row): boolean {
    return !this.table.header && isSummaryRow(row, this.#places);
  }

  #readConventions(): Conventions {
    const priceMark = this.stated.decimal_mark;
    const numbers = this.sampleOf('price', 'sale_price', 'member_price', 'quantity', 'average_weight');
    return {
      priceMark,
      decimal_mark: priceMark ?? decimalMarkOf(numbers) ?? (this.table.storesNumbers ? '.' : undefined),
      date_order: this.stated.date_order ?? dateOrderOf(this.sampleOf('sale_start', 'sale_end')),
      add_check_digits: this.stated.add_check_digits ?? lackCheckDigits(this.sampleOf('gtin')),
    };
  }
}

function saysSomething(cell: Row['cells'][number]): boolean {
  return LETTER_OR_DIGIT.test(cell ?? '');
}

function headerCounter({ kind, columns }: ImportOptions, saved: Mapping[]): (cells: Row['cells']) => number {
  const mapped = new Set(
    [{ columns }, ...saved].flatMap((mapping) => Object.keys(mapping.columns ?? {}).map(headerKey)),
  );
  mapped.delete('');
  return (cells) => {
    const texts = new Set(cells.slice(0, MAX_COLUMNS).flatMap((cell) => cleanCell(cell) ?? []));
    const names = [...texts].filter((name) => name.length <= MAX_HEADER_LENGTH);
    const unknown = names.filter((name) => !standardField(kind, name) && !mapped.has(headerKey(name)));
    return names.length - unknown.length + suggestFields(kind, unknown).size;
  };
}

/** The first of the rows with the most known headers, or else of the fullest. Titles and notes may come before it. */
function findHeader(rows: Row[], countHeaders: (cells: Row['cells']) => number): Row | undefined {
  const top = rows.filter((row) => row.cells.some(cleanCell)).slice(0, HEADER_ROWS);
  const known = top.map((row) => countHeaders(row.cells));
  const isNamed = Math.max(...known) > 1;
  const scores = isNamed ? known : top.map((row) => row.cells.length);
  return top[scores.indexOf(Math.max(...scores))];
}
