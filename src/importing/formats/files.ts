import { type FileHandle, type FileReadResult, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ahead } from '../../ahead.ts';
import { UserError } from '../../errors.ts';
import { newId } from '../../secrets.ts';

const CHUNK_BYTES = 64 * 1024;
const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;

export type Bytes = AsyncIterable<Uint8Array>;

/** A scratch file that has no name, so that it goes when the process does, however that ends. */
export async function openScratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), newId('ucp-grocer'));
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}

export async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  const read = (position: number): Promise<FileReadResult<Buffer>> =>
    ahead(file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position));
  for (let position = 0, next = read(0); ; ) {
    const { buffer, bytesRead } = await next;
    if (bytesRead === 0) return;
    position += bytesRead;
    next = read(position);
    yield buffer.subarray(0, bytesRead);
  }
}

/** Passes the bytes on, and refuses them with `refusal` once there are too many. */
export async function* limited(bytes: Bytes, maxBytes: number, refusal: string): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxBytes) throw new UserError(refusal);
    yield chunk;
  }
}

export function withinFileLimit(bytes: Bytes): Bytes {
  return limited(bytes, MAX_UNPACKED_BYTES, 'The file holds more than 4 GB, which is the limit. Split it by store.');
}

/** The files that one import has open. Every source becomes a file, since a zip is read from its end. */
export class OpenFiles {
  readonly #files: FileHandle[] = [];

  async open(path: string): Promise<FileHandle> {
    const file = await open(path);
    this.#files.push(file);
    const stats = await file.stat();
    if (stats.isDirectory()) throw new UserError(`${path} is a folder. Name a file in it.`);
    return stats.isFile() ? file : this.copy(file.createReadStream());
  }

  async copy(bytes: Bytes): Promise<FileHandle> {
    const file = await openScratchFile();
    this.#files.push(file);
    for await (const chunk of withinFileLimit(bytes)) await file.appendFile(chunk);
    return file;
  }

  static async use<Result>(work: (files: OpenFiles) => Promise<Result>): Promise<Result> {
    const files = new OpenFiles();
    try {
      return await work(files);
    } finally {
      await Promise.all(files.#files.map((file) => file.close()));
    }
  }
}
