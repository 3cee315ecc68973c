import { setImmediate as nextTurn } from 'node:timers/promises';
import { NoSuchThing, UserError } from '../errors.ts';
import { newId } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';
import { type Bytes, limited } from './formats/files.ts';

declare module '../storage/database.ts' {
  interface Tables {
    uploads: Upload & { chunks: number; expires_at: number };
    /** `id` is the upload's and the chunk's number. `content` is base64. */
    upload_chunks: { id: string; content: string; expires_at: number };
  }
}

const MAX_UPLOAD_BYTES = 1024 ** 3;
const CHUNK_BYTES = 32 * 1024;
const CHUNKS_PER_WRITE = 16;
const KEPT_MS = DAY_MS;

/** A file that waits to be imported. It is in the database, since the next request may reach another node. */
export interface Upload {
  id: string;
  name: string;
  size: number;
}

export async function saveUpload(database: Database, name: string, bytes: Bytes): Promise<Upload> {
  const [id, expires_at] = [newId('upload'), Date.now() + KEPT_MS];
  let [size, chunks] = [0, 0];
  let waiting: Uint8Array[] = [];
  async function flush(): Promise<void> {
    const buffer = Buffer.concat(waiting);
    const rows = Array.from({ length: Math.ceil(buffer.length / CHUNK_BYTES) }, (_, index) => ({
      id: `${id}/${chunks++}`,
      content: buffer.toString('base64', index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
      // An import that starts as the upload expires can still read it.
      expires_at: expires_at + HOUR_MS,
    }));
    waiting = [];
    if (rows.length > 0) await database.write((tx) => tx.insertInto('upload_chunks').values(rows).execute());
  }
  for await (const chunk of limited(bytes, MAX_UPLOAD_BYTES, 'An upload may be 1 GB at most. Compress the file.')) {
    waiting.push(chunk);
    size += chunk.length;
    if (size >= (chunks + CHUNKS_PER_WRITE) * CHUNK_BYTES) await flush();
  }
  if (size === 0) throw new UserError('The file is empty. Send its bytes as the body of the request.');
  await flush();
  await database.write((tx) => tx.insertInto('uploads').values({ id, name, size, chunks, expires_at }).execute());
  return { id, name, size };
}

export async function openUpload(sql: Sql, id: string): Promise<{ name: string; content: Bytes }> {
  const query = sql.selectFrom('uploads').selectAll().where('id', '=', id).where('expires_at', '>', Date.now());
  const upload = await query.executeTakeFirst();
  if (!upload) throw new NoSuchThing('There is no such upload. Uploads are kept for a day: send the file again.');
  async function* content(count: number): AsyncGenerator<Buffer> {
    for (let chunk = 0; chunk < count; chunk++) {
      const row = sql.selectFrom('upload_chunks').select('content').where('id', '=', `${id}/${chunk}`);
      yield Buffer.from((await row.executeTakeFirstOrThrow()).content, 'base64');
      await nextTurn();
    }
  }
  return { name: upload.name, content: content(upload.chunks) };
}
