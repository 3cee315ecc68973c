import { sign } from 'node:crypto';
import type { BareItem } from 'structured-headers';
import { currentSigningKey } from '../identity/signing-keys.ts';
import type { Sql } from '../storage/database.ts';
import { Coverage, type SignedMessage } from './base.ts';
import { contentDigest } from './content-digest.ts';
import { RAW_ECDSA } from './public-keys.ts';

type Headers = Record<string, string>;

/** Gives `headers` with a digest of the body, and the shop's signature over them all and the request's target. */
export function signRequest(sql: Sql, method: string, url: URL, headers: Headers, body: string): Promise<Headers> {
  const derived = ['@method', '@authority', '@path', ...(url.search ? ['@query'] : [])];
  return signed(sql, { method, origin: url.origin, target: url.pathname + url.search, headers }, derived, body);
}

/** The same for a response. */
export function signResponse(sql: Sql, status: number, headers: Headers, body: string): Promise<Headers> {
  return signed(sql, { status, headers }, ['@status'], body);
}

async function signed(
  sql: Sql,
  message: SignedMessage & { headers: Headers },
  derived: string[],
  body: string,
): Promise<Headers> {
  const { kid, key } = await currentSigningKey(sql);
  const headers = { ...message.headers, 'content-digest': contentDigest(body) };
  const coverage = new Coverage([
    [...derived, ...Object.keys(headers)].map((name) => [name, new Map()]),
    new Map<string, BareItem>([
      ['created', Math.floor(Date.now() / 1000)],
      ['keyid', kid],
    ]),
  ]);
  const signature = sign('sha256', coverage.baseOf({ ...message, headers }), { key, ...RAW_ECDSA });
  return {
    ...headers,
    'signature-input': `sig1=${coverage.text}`,
    signature: `sig1=:${signature.toString('base64')}:`,
  };
}
