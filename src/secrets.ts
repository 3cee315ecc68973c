import { hash, randomFillSync, timingSafeEqual } from 'node:crypto';

// One system call fills the pool for hundreds of ids.
const pool = Buffer.alloc(8192);
let used = pool.length;

/** An unguessable value that is safe in a URL; 16 bytes are 128 bits. */
export function randomSecret(bytes = 16): string {
  if (used + bytes > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  used += bytes;
  return pool.toString('hex', used - bytes, used);
}

/** An unguessable id. It starts with the time, so that new rows go to the end of a database index. */
export function newId(prefix: string): string {
  return `${prefix}_${Date.now().toString(36)}${randomSecret()}`;
}

/** What the database keeps in place of a random secret. Too quick for passwords. */
export function digest(text: string | Buffer): string {
  return hash('sha256', text, 'base64url');
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(expected)));
}
