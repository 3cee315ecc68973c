import { isUtf8 } from 'node:buffer';
import type { LineRequest } from '../cart/line-request.ts';
import { InvalidInput } from '../errors.ts';

/* The syntax of UCP's permalinks: `/buy/ID:QUANTITY,…?POINTER=VALUE&…`. */

/** The top-level fields of UCP's cart and checkout. A parameter below one of these is never passed on. */
const UCP_ROOTS = new Set(
  `ucp id cart_id line_items buyer context signals attribution fulfillment discounts loyalty payment status currency
  totals messages links actions expires_at continue_url order tip notes`.split(/\s+/),
);

const SENSITIVE_NAME =
  /token|secret|pass|key|auth|sess|cookie|cred|mandate|jwt|otp|sig|code|card|mail|phone|name|addr/i;
const CONTROL = /\p{Cc}/u;

export interface Query {
  /** By JSON Pointer, without its leading slash. */
  fields: Map<string, string>;
  continueTo?: string;
  /** What is not UCP's and is safe to pass on, such as `utm_source`. */
  others: [name: string, value: string][];
}

export function readItems(path: string): LineRequest[] {
  return (path ? path.split(',') : []).map((pair) => {
    const [, token, quantity] = /^([\w.-]+|~[\w-]+):([1-9]\d*)$/.exec(pair) ?? [];
    if (!token) throw new InvalidInput('$.items', 'must be pairs of an id and a quantity, such as milk:2,eggs:1.');
    return { item: { id: token.startsWith('~') ? decodeId(token.slice(1)) : token }, quantity: Number(quantity) };
  });
}

function decodeId(encoded: string): string {
  const bytes = Buffer.from(encoded, 'base64url');
  if (bytes.toString('base64url') === encoded && isUtf8(bytes) && !CONTROL.test(bytes.toString())) {
    return bytes.toString();
  }
  throw new InvalidInput('$.items', 'holds an id after ~ that is not text in canonical base64url.');
}

export function readQuery(search: string): Query {
  const query: Query = { fields: new Map(), others: [] };
  const parameters = new URLSearchParams(search);
  const [continueTo, another] = parameters.getAll('continue_to');
  if (another === undefined) query.continueTo = continueTo;
  for (const [name, value] of parameters) {
    if (name === 'continue_to') continue;
    if (CONTROL.test(name + value)) throw new InvalidInput('$.query', 'must not hold control characters.');
    const pointer = name.replace(/^\/+/, '');
    if (UCP_ROOTS.has(pointer.split('/', 1)[0] as string)) {
      if (query.fields.has(pointer)) throw new InvalidInput('$.query', 'names a field twice.');
      query.fields.set(pointer, value);
    } else if (!SENSITIVE_NAME.test(name) && !value.includes('@')) query.others.push([name, value]);
  }
  return query;
}

/** Where `continue_to` leads, if that is a page of the shop's own origin. */
export function ownPage(shopUrl: string, continueTo: string | undefined): URL | undefined {
  if (!continueTo?.startsWith('/') || /^\/\/|:\/\/|[\\\s\p{Cc}]/u.test(continueTo)) return undefined;
  const url = new URL(continueTo, shopUrl);
  return url.origin === new URL(shopUrl).origin && !url.pathname.startsWith('//') ? url : undefined;
}
