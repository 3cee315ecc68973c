import type { FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { UserError } from '../../errors.ts';
import { type Bytes, withinFileLimit } from './files.ts';

const MAX_ENTRIES = 10_000;

/** A zip archive, which an XLSX workbook also is. */
export class Zip {
  readonly #zip: ZipFile;
  readonly #entries = new Map<string, Entry>();

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  static async open(file: FileHandle): Promise<Zip> {
    try {
      const zip = new Zip(await yauzl.fromFdPromise(file.fd, { autoClose: false }));
      if (zip.#zip.entryCount > MAX_ENTRIES) throw new Error('it holds more than 10,000 files');
      for await (const entry of zip.#zip.eachEntry()) zip.#entries.set(entry.fileName, entry);
      return zip;
    } catch (error) {
      throw damaged(error);
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  read(name: string): Bytes {
    return withinFileLimit(this.#inflate(name));
  }

  async *#inflate(name: string): AsyncGenerator<Buffer> {
    try {
      const entry = this.#entries.get(name);
      if (!entry) throw new Error(`it lacks ${name}`);
      if (entry.isEncrypted()) throw new Error('it has a password');
      let checksum = 0;
      for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error(`${name} has the wrong checksum`);
    } catch (error) {
      throw damaged(error);
    }
  }
}

function damaged(error: unknown): UserError {
  return new UserError(`The zip or XLSX file cannot be read, and may be cut short: ${(error as Error).message}`);
}
