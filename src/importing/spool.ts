import type { FileHandle } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { openScratchFile } from './formats/files.ts';
import type { Row } from './formats/table.ts';

const BUFFERED_BYTES = 8_000_000;
const ROWS_PER_TURN = 1000;
/** No cell holds a NUL. Joining and splitting on it takes a third of the time that JSON does. */
const SEPARATOR = '\0';
const ABSENT = '\x01';

interface Pile {
  /** The rows of the current batch. */
  rows: Row[];
  waiting: Buffer[];
  /** The offset and the length of each stretch of packed rows in the file. */
  stretches: number[];
}

/** Sorts rows by part on disk. They may come in any order, and memory has to hold only one store's. */
export class Spool {
  readonly #piles = new Map<string, Pile>();
  readonly #touched: Pile[] = [];
  #file: FileHandle | undefined;
  #size = 0;
  #buffered = 0;

  get parts(): string[] {
    return [...this.#piles.keys()];
  }

  has(part: string): boolean {
    return this.#piles.has(part);
  }

  add(part: string, row: Row): void {
    let pile = this.#piles.get(part);
    if (!pile) {
      pile = { rows: [], waiting: [], stretches: [] };
      this.#piles.set(part, pile);
    }
    if (pile.rows.push(row) === 1) this.#touched.push(pile);
  }

  async endBatch(): Promise<void> {
    for (const pile of this.#touched.splice(0)) {
      const packed = pack(pile.rows.splice(0));
      pile.waiting.push(packed);
      this.#buffered += packed.length;
    }
    if (this.#buffered < BUFFERED_BYTES) return;
    const buffers: Buffer[] = [];
    for (const pile of this.#piles.values()) {
      if (pile.waiting.length === 0) continue;
      const stretch = Buffer.concat(pile.waiting.splice(0));
      buffers.push(stretch);
      pile.stretches.push(this.#size, stretch.length);
      this.#size += stretch.length;
    }
    this.#buffered = 0;
    this.#file ??= await openScratchFile();
    await this.#file.appendFile(Buffer.concat(buffers));
  }

  async *rowsOf(part: string): AsyncGenerator<Row[]> {
    const { stretches, waiting } = this.#piles.get(part) as Pile;
    for (let index = 0; index < stretches.length; index += 2) {
      const bytes = Buffer.allocUnsafe(stretches[index + 1] as number);
      await this.#file?.read(bytes, 0, bytes.length, stretches[index]);
      yield* unpack(bytes);
    }
    yield* unpack(Buffer.concat(waiting));
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }
}

/** The number of rows and the size of their text; each row's line and width, negative for a short row; then the text. */
function pack(rows: Row[]): Buffer {
  const cells: string[] = [];
  for (const row of rows) for (const cell of row.cells) cells.push(cell ?? ABSENT);
  const text = cells.join(SEPARATOR);
  const size = Buffer.byteLength(text);
  const bytes = Buffer.allocUnsafe(8 + rows.length * 8 + size);
  let offset = bytes.writeUInt32LE(size, bytes.writeUInt32LE(rows.length));
  for (const { line, cells, isShort } of rows) {
    offset = bytes.writeInt32LE(isShort ? -cells.length : cells.length, bytes.writeUInt32LE(line >>> 0, offset));
  }
  bytes.write(text, offset);
  return bytes;
}

/** Pauses now and then, so that requests are served meanwhile. */
async function* unpack(bytes: Buffer): AsyncGenerator<Row[]> {
  let rows: Row[] = [];
  for (let start = 0; start < bytes.length; ) {
    const textStart = start + 8 + bytes.readUInt32LE(start) * 8;
    const end = textStart + bytes.readUInt32LE(start + 4);
    const text = bytes.toString('utf8', textStart, end);
    const texts = text.split(SEPARATOR);
    const cells = text.includes(ABSENT) ? texts.map((cell) => (cell === ABSENT ? null : cell)) : texts;
    for (let [offset, place] = [start + 8, 0]; offset < textStart; offset += 8) {
      const signedWidth = bytes.readInt32LE(offset + 4);
      const width = Math.abs(signedWidth);
      rows.push({
        line: bytes.readUInt32LE(offset),
        cells: cells.slice(place, place + width),
        isShort: signedWidth < 0,
      });
      place += width;
    }
    start = end;
    if (rows.length < ROWS_PER_TURN && start < bytes.length) continue;
    yield rows;
    rows = [];
    await nextTurn();
  }
}
