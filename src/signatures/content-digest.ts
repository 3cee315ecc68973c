import { hash } from 'node:crypto';
import { parseDictionary } from 'structured-headers';

/** RFC 9530's `Content-Digest`, with the one algorithm that UCP allows. */
export function contentDigest(body: string | Buffer): string {
  return `sha-256=:${hash('sha256', body, 'base64')}:`;
}

/** The header may hold other digests beside the one that counts. */
export function digestMatches(header: string, body: string | Buffer): boolean {
  const expected = contentDigest(body);
  if (header === expected) return true;
  try {
    const [given] = parseDictionary(header).get('sha-256') ?? [];
    return given instanceof ArrayBuffer && expected === `sha-256=:${Buffer.from(given).toString('base64')}:`;
  } catch {
    return false;
  }
}
