import { LRUCache } from 'lru-cache';
import { isInnerList, type Parameters, parseDictionary } from 'structured-headers';
import { ProtocolError } from '../protocol/errors.ts';
import { Coverage, type SignedMessage } from './base.ts';

const MAX_SIGNATURES = 4;

interface SignatureInput {
  label: string;
  coverage: Coverage;
  parameters: Parameters;
}

export interface Signature extends SignatureInput {
  bytes: Uint8Array;
}

function parseInputs(header: string): SignatureInput[] {
  const members = parseDictionary(header);
  if (members.size === 0 || members.size > MAX_SIGNATURES) throw new Error(`send 1 to ${MAX_SIGNATURES} signatures`);
  return Array.from(members, ([label, member]) => {
    if (!isInnerList(member)) throw new Error(`${label} is not a list of components`);
    const coverage = new Coverage(member);
    if (new Set(coverage.components.map(({ identifier }) => identifier)).size < member[0].length) {
      throw new Error(`${label} names a component twice`);
    }
    return { label, coverage, parameters: member[1] };
  });
}

/** A platform sends the same text for a second at least, unless it adds a nonce. */
const inputs = new LRUCache<string, SignatureInput[]>({ max: 100, memoMethod: parseInputs });

export function isSigned({ signature, 'signature-input': input }: SignedMessage['headers']): boolean {
  return signature !== undefined || input !== undefined;
}

/** The signatures of a message that `isSigned`. None has been checked. */
export function readSignatures({ signature, 'signature-input': input }: SignedMessage['headers']): Signature[] {
  if (typeof signature !== 'string' || typeof input !== 'string') {
    throw new ProtocolError('signature_missing', 'A signed request needs both Signature and Signature-Input.');
  }
  try {
    const values = parseDictionary(signature);
    return inputs.memo(input).map(({ label, coverage, parameters }) => {
      const [value] = values.get(label) ?? [];
      if (!(value instanceof ArrayBuffer)) throw new Error(`Signature has no byte sequence for ${label}`);
      return { label, coverage, parameters, bytes: new Uint8Array(value) };
    });
  } catch (error) {
    const content = `Signature or Signature-Input is not as RFC 9421 has it: ${(error as Error).message}.`;
    throw new ProtocolError('signature_invalid', content);
  }
}
