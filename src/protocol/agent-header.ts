import { LRUCache } from 'lru-cache';
import { parseDictionary } from 'structured-headers';
import { ProtocolError } from './errors.ts';

function parseProfile(header: string): { url?: string } {
  // UCP Playground has sent a product token here, which is no dictionary and names no profile.
  if (!/profile\s*=/i.test(header)) return {};
  try {
    const [url] = parseDictionary(header).get('profile') ?? [];
    if (typeof url === 'string') return { url };
  } catch {
    // Refused below, in words that say how to mend it.
  }
  throw new ProtocolError('invalid_profile_url', 'The UCP-Agent header must have the form profile="https://...".');
}

const parsed = new LRUCache<string, { url?: string }>({ max: 200, memoMethod: parseProfile });

/** The profile URL in a `UCP-Agent` header, which is an RFC 8941 dictionary. */
export function profileOfHeader(header: string | string[] | undefined): string | undefined {
  return typeof header === 'string' ? parsed.memo(header).url : undefined;
}
