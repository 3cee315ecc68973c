import { createPublicKey, type JsonWebKey, verify } from 'node:crypto';
import { digest } from '../secrets.ts';

/** By the key's type and curve, with the algorithm's name in RFC 9421's registry. */
const ALGORITHMS = new Map([
  ['EC P-256', { name: 'ecdsa-p256-sha256', hash: 'sha256' }],
  ['EC P-384', { name: 'ecdsa-p384-sha384', hash: 'sha384' }],
  ['OKP Ed25519', { name: 'ed25519', hash: null }],
]);

/** RFC 9421 writes an ECDSA signature as `r` and `s` side by side, and not as DER. */
export const RAW_ECDSA = { dsaEncoding: 'ieee-p1363' } as const;

export interface PublicKey {
  algorithm: string;
  thumbprint: string;
  verifies(base: Buffer, signature: Uint8Array): boolean;
}

/** RFC 7638, for a key on a curve. */
export function thumbprintOf({ crv, kty, x, y }: JsonWebKey): string {
  return digest(JSON.stringify({ crv, kty, x, y: kty === 'EC' ? y : undefined }));
}

export function isForVerifying({ use, key_ops: operations }: JsonWebKey): boolean {
  return use !== 'enc' && (!Array.isArray(operations) || operations.includes('verify'));
}

const imported = new WeakMap<JsonWebKey, PublicKey | undefined>();

/** Gives nothing for a key of another type, or one that is no point on its curve. */
export function publicKeyOf(jwk: JsonWebKey): PublicKey | undefined {
  if (!imported.has(jwk)) imported.set(jwk, importKey(jwk));
  return imported.get(jwk);
}

function importKey(jwk: JsonWebKey): PublicKey | undefined {
  try {
    const algorithm = ALGORITHMS.get(`${jwk.kty} ${jwk.crv}`);
    if (!algorithm) return undefined;
    const key = { key: createPublicKey({ key: jwk, format: 'jwk' }), ...RAW_ECDSA };
    return {
      algorithm: algorithm.name,
      thumbprint: thumbprintOf(jwk),
      verifies: (base, signature) => verify(algorithm.hash, base, key, signature),
    };
  } catch {
    return undefined;
  }
}
