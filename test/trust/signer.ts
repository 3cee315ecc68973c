import { createHash, generateKeyPairSync, type JsonWebKey, type KeyObject, randomUUID } from 'node:crypto';
import { createSigner, httpbis } from 'http-message-signatures';

export interface TestKey {
  /** The public half, as a profile lists it. */
  jwk: JsonWebKey & { kid: string };
  privateKey: KeyObject;
  algorithm: string;
}

export interface SignableRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

export interface SignOptions {
  /** Changes the list of components, which by default is what UCP asks for. */
  cover?: (components: string[]) => string[];
  label?: string;
  /** Beside `keyid` and `created`. */
  parameters?: Record<string, string | Date | null>;
}

export const ALGORITHMS = { ES256: 'ecdsa-p256-sha256', ES384: 'ecdsa-p384-sha384', Ed25519: 'ed25519' };

export function newKey(name: keyof typeof ALGORITHMS = 'ES256'): TestKey {
  const { publicKey, privateKey } =
    name === 'Ed25519'
      ? generateKeyPairSync('ed25519')
      : generateKeyPairSync('ec', { namedCurve: `P-${name.slice(2)}` });
  return {
    jwk: { ...publicKey.export({ format: 'jwk' }), kid: randomUUID() },
    privateKey,
    algorithm: ALGORITHMS[name],
  };
}

export function sha256Digest(body: string | Buffer): string {
  return `sha-256=:${createHash('sha256').update(body).digest('base64')}:`;
}

/** Signs the request in place, with a library that the server does not use. */
export async function signWith(key: TestKey, request: SignableRequest, options: SignOptions = {}): Promise<void> {
  if (request.body) request.headers['content-digest'] ??= sha256Digest(request.body);
  const headers = ['ucp-agent', 'idempotency-key', 'content-digest', 'content-type'];
  const needed = [
    ...['@method', '@authority', '@path'],
    ...(request.url.includes('?') ? ['@query'] : []),
    ...headers.filter((name) => name in request.headers),
  ];
  const signed = await httpbis.signMessage(
    {
      key: createSigner(key.privateKey, key.algorithm, key.jwk.kid),
      name: options.label ?? 'sig1',
      fields: options.cover?.(needed) ?? needed,
      params: ['keyid', 'created', ...Object.keys(options.parameters ?? {})],
      paramValues: options.parameters,
    },
    request,
  );
  for (const [name, value] of Object.entries(signed.headers)) request.headers[name.toLowerCase()] = String(value);
}
