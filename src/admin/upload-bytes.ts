import type { Readable } from 'node:stream';
import { UserError } from '../errors.ts';

/** An upload's bytes. What a refusal leaves unread is thrown away, or the sender would wait for ever to finish. */
export async function* bytesOf(upload: Readable): AsyncGenerator<Uint8Array> {
  try {
    yield* upload.iterator({ destroyOnReturn: false });
  } catch {
    throw new UserError('The connection was lost before the whole file arrived. Nothing was changed.');
  } finally {
    upload.resume();
  }
}
