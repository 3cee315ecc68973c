import type { Field } from '../fields.ts';
import type { Row } from '../formats/table.ts';
import { type WeightUnit, weightUnitOf } from '../mapping/header-units.ts';
import type { Findings, Problem } from '../report.ts';
import { BadValue } from '../values/bad-value.ts';

class BadRow {
  readonly problem: Problem;

  constructor(problem: Problem) {
    this.problem = problem;
  }
}

/** How people and spreadsheets write an empty cell. NAN and NA are also brands, so only where no text is expected. */
const NO_TEXT = /^(?:#?[Nn]\/[Aa]|None|none|NONE|NaN|nan|-+|[–—])$/;
const NO_VALUE = /^(?:null|#?n\/a|na|nan|none|-+|[–—]|0000-00-00(?: 00:00:00)?|00\/00\/0{2,4})$/i;
/** A failed look-up, or the dash that Excel's accounting format shows for 0, must not pass for unlimited stock. */
const UNKNOWN_STOCK = /^(?:#n\/a|[-–—])$/i;
const PRICES: Field[] = ['price', 'sale_price', 'member_price', 'deposit'];
const MAX_CELL_LENGTH = 100_000;

/** Reads the cells of one row after another by field, and reports a bad one by its line and column. */
export class Cells {
  readonly #header: string[] = [];
  readonly #places = new Map<Field, number[]>();
  readonly #units = new Map<Field, WeightUnit | undefined>();
  readonly #narrowed = new Map<object, unknown[]>();
  #row: Row = { line: 0, cells: [] };
  /** More than the header's where every row ends in a separator. */
  usualWidth = Infinity;
  /** Whether a bare whole number stands out among the file's prices. */
  writesCents = false;

  get width(): number {
    return this.#header.length;
  }

  /** Without a field, the column is ignored. */
  addColumn(header: string, field: Field | null): void {
    if (field) this.#places.set(field, [...(this.#places.get(field) ?? []), this.width]);
    if (field) this.#units.set(field, weightUnitOf(header, field));
    this.#header.push(header);
    this.#narrowed.clear();
  }

  /** Those of a fixed list that the file has some column for. */
  withColumns<Entry extends { fields: Field[] }>(all: Entry[]): Entry[] {
    let some = this.#narrowed.get(all) as Entry[] | undefined;
    if (!some) {
      some = all.filter(({ fields }) => fields.some((field) => this.hasColumn(field)));
      this.#narrowed.set(all, some);
    }
    return some;
  }

  /** It holds for each cell of the column that names no unit of its own. */
  headerUnit(field: Field): WeightUnit | undefined {
    return this.#units.get(field);
  }

  at(row: Row): this {
    this.#row = row;
    return this;
  }

  hasColumn(field: Field): boolean {
    return this.#places.has(field);
  }

  /** Whether the row speaks of the field, if only to empty it. */
  has(field: Field): boolean {
    const places = this.#places.get(field);
    return places !== undefined && typeof this.#row.cells[places[0] as number] === 'string';
  }

  text(field: Field): string | undefined {
    const places = this.#places.get(field);
    return places && cleanCell(this.#row.cells[places[0] as number]);
  }

  /** For a field that may be left empty, where "N/A" or a dash says just that. */
  optionalText(field: Field): string | undefined {
    const text = this.text(field);
    return text && NO_TEXT.test(text) ? undefined : text;
  }

  /** For a field that may have several columns. */
  texts(field: Field): string[] {
    return (this.#places.get(field) ?? []).flatMap((place) => cleanCell(this.#row.cells[place]) ?? []);
  }

  value<Value>(field: Field, parse: (text: string) => Value, text = this.text(field)): Value | undefined {
    if (text === undefined) return undefined;
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      if ((field === 'quantity' || field === 'availability') && UNKNOWN_STOCK.test(text)) {
        this.refuse(field, 'could mean sold out or not counted. Write 0, or leave the cell empty', text);
      }
      return NO_VALUE.test(text) && field !== 'price' ? undefined : this.refuse(field, error.cause, text);
    }
  }

  problem(field: Field, cause: string, value = this.text(field)): Problem {
    const column = this.#header[this.#places.get(field)?.[0] ?? -1] ?? field;
    return { line: this.#row.line, column, value: value ?? '', cause };
  }

  refuse(field: Field, cause: string, value?: string): never {
    throw new BadRow(this.problem(field, cause, value));
  }

  /** Runs `read` on the row. If it refuses the row, that is reported and nothing is returned. */
  attempt<Value>(findings: Findings, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BadRow)) throw error;
      findings.problem(error.problem);
      return undefined;
    }
  }

  /** Refuses a row whose cells cannot be trusted to be under their headers. */
  checkShape(): void {
    const { line, cells } = this.#row;
    const width = this.#header.length;
    if (cells.length > width && (cells.slice(width).some(cleanCell) || this.#hasSplitPrice())) {
      const cause = `has ${cells.length} cells, but the header has ${width}. Put quotes around a value that holds the separator`;
      throw new BadRow({ line, value: cells.slice(width).join(), cause });
    }
    if (this.#row.isShort && this.writesCents && /^\d+$/.test(this.text('price') ?? '')) {
      const cause = 'may have slipped from the next column, since the row has fewer cells than the header';
      this.refuse('price', `${cause}. Give the row all its separators, or write the price with decimals`);
    }
    for (let place = 0; place < cells.length; place++) {
      const value = cells[place];
      if (value && value.length > MAX_CELL_LENGTH) {
        throw new BadRow({ line, column: this.#header[place], value, cause: 'is longer than 100,000 characters' });
      }
    }
  }

  /** `3,49` without quotes is two cells, and may push nothing but an empty cell past the last header. */
  #hasSplitPrice(): boolean {
    const { cells } = this.#row;
    if (cells.length <= this.usualWidth) return false;
    return PRICES.flatMap((field) => this.#places.get(field) ?? []).some((place) =>
      /^\D{0,4}\d{1,9},\d/.test(`${cells[place]},${cells[place + 1]}`),
    );
  }
}

/** Without padding, a database's NULL, and the marks that make a spreadsheet keep a cell as text: `'=1`, `'007`, `="007"`. */
export function cleanCell(cell: string | null | undefined): string | undefined {
  const text = cell?.trim();
  if (!text || text === 'NULL' || text === 'null' || text === '\\N') return undefined;
  if (text[0] === "'" && /^'+(?:[=+\-@]|\d+$)/.test(text)) return text.slice(1);
  return text[0] === '=' ? text.replace(/^="([^"]*)"$/, '$1') || undefined : text;
}
