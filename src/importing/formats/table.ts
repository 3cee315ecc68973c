export interface Row {
  /** Set where it had fewer cells than the header, and was padded. */
  isShort?: boolean;
  /** Where the row starts in its file. */
  line: number;
  /** A row that does not speak of a column, as an XML item without that element, has no text there. */
  cells: (string | null | undefined)[];
}

/** A file of any format, as rows. */
export interface Table {
  batches: AsyncGenerator<Row[]>;
  /** For records that name their own fields: it grows as they are read. Elsewhere the header is one of the rows. */
  header?: string[];
  /** Set where the format stores numbers as such, so that their decimal mark is known. */
  storesNumbers?: boolean;
  /** Known once every batch has been read: why the file seems to be cut short. */
  truncation?: string;
}

/** How far down a header is looked for, below titles and notes. */
export const HEADER_ROWS = 50;

export const MAX_COLUMNS = 1000;
export const TOO_MANY_COLUMNS = 'The file has more than 1,000 columns, which is the limit.';

export interface ReadOptions {
  encoding?: string;
  /** How many cells of a row name a column that we know. It picks the separator, and the sheet of a workbook. */
  countHeaders(row: Row['cells']): number;
}

/** A table of records that name their own fields. */
export class Records {
  readonly header: string[] = [];
  readonly #places = new Map<string, number>();

  placeOf(name: string): number {
    let place = this.#places.get(name);
    if (place === undefined) {
      place = this.header.push(name) - 1;
      this.#places.set(name, place);
    }
    return place;
  }

  /** `null` empties a field, and a field that is left out is not spoken of. */
  rowOf(line: number, record: Record<string, string | number | null | undefined>): Row {
    const cells: Row['cells'] = [];
    for (const [name, value] of Object.entries(record)) {
      if (value !== undefined) cells[this.placeOf(name)] = String(value ?? '');
    }
    return { line, cells };
  }
}

/** Takes items from `source` until `isEnough`, and gives them with a stream that starts from the beginning again. */
export async function peek<Item>(
  source: AsyncGenerator<Item>,
  isEnough: (head: Item[]) => boolean,
): Promise<{ head: Item[]; all: AsyncGenerator<Item> }> {
  const head: Item[] = [];
  while (!isEnough(head)) {
    const next = await source.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<Item> {
    yield* head;
    yield* source;
  }
  return { head, all: all() };
}
