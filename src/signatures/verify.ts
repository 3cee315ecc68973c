import type { JsonWebKey } from 'node:crypto';
import { ProtocolError } from '../protocol/errors.ts';
import { MissingComponent, type SignedMessage } from './base.ts';
import { publicKeyOf } from './public-keys.ts';
import { readSignatures, type Signature } from './signature-headers.ts';

const WEB_BOT_AUTH = 'web-bot-auth';
const CLOCK_SKEW_S = 60;
const BOUND_HEADERS = ['ucp-agent', 'idempotency-key', 'signature-agent'];

/** Gives the signer's key, or throws `key_not_found`. */
type FindKey = (kid: string) => JsonWebKey | Promise<JsonWebKey>;

/** `uncovered` is what a signature that is otherwise good left out. */
export type Verdict = { isProof: true } | { isProof: false; uncovered: string[] };

/**
 * Judges the signatures of a request as UCP does. One good one is enough. Without one, a bad one is thrown, and
 * one that covers too little or is meant for someone else counts as none.
 */
export async function verifyRequest(request: SignedMessage, hasBody: boolean, findKey: FindKey): Promise<Verdict> {
  let refusal: unknown;
  let uncovered: string[] = [];
  for (const signature of readSignatures(request.headers)) {
    const tag = signature.parameters.get('tag');
    if (tag !== undefined && tag !== WEB_BOT_AUTH) continue;
    uncovered = uncoveredBy(signature, request, hasBody);
    // Plain Web Bot Auth keeps its keys in a directory of its own, so we cannot tell whether it is good.
    if (tag === WEB_BOT_AUTH && uncovered.length > 0) continue;
    try {
      const kid = signature.parameters.get('keyid');
      if (typeof kid !== 'string') throw invalid(signature, 'has no keyid');
      checkSignature(request, signature, await findKey(kid));
      if (uncovered.length === 0) return { isProof: true };
    } catch (error) {
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
  return { isProof: false, uncovered };
}

function uncoveredBy({ label, coverage }: Signature, { target, headers }: SignedMessage, hasBody: boolean): string[] {
  const needed = ['@method', '@authority', '@path', ...BOUND_HEADERS.filter((name) => headers[name] !== undefined)];
  if (/\?./.test(target ?? '')) needed.push('@query');
  if (hasBody) needed.push('content-digest', 'content-type');
  return needed.filter(
    (wanted) =>
      !coverage.components.some(
        ({ name, key }) => name === wanted && (key === undefined || (name === 'signature-agent' && key === label)),
      ),
  );
}

/** Throws unless the key made this signature over this message. */
export function checkSignature(message: SignedMessage, signature: Signature, jwk: JsonWebKey): void {
  const key = publicKeyOf(jwk);
  if (!key) {
    const content = `The key "${jwk.kid}" is not a valid key on P-256, P-384 or Ed25519.`;
    throw new ProtocolError('algorithm_unsupported', content);
  }
  const { parameters, bytes } = signature;
  if ((parameters.get('alg') ?? key.algorithm) !== key.algorithm) {
    throw invalid(signature, `names another alg than that of its key, ${key.algorithm}`);
  }
  if (parameters.get('tag') === WEB_BOT_AUTH && parameters.get('keyid') !== key.thumbprint) {
    throw invalid(signature, "is for Web Bot Auth, so its keyid must be the key's thumbprint");
  }
  const expires = parameters.get('expires');
  if (expires !== undefined && !(Number(expires) + CLOCK_SKEW_S > Date.now() / 1000)) {
    throw invalid(signature, 'has expired');
  }
  if (!key.verifies(baseOf(message, signature), bytes)) {
    throw invalid(signature, `does not fit this request to ${message.origin} and the key "${jwk.kid}"`);
  }
}

function baseOf(message: SignedMessage, signature: Signature): Buffer {
  try {
    return signature.coverage.baseOf(message);
  } catch (error) {
    const what = error instanceof MissingComponent ? error.message : 'a member of a header';
    throw invalid(signature, `covers ${what}, which is not in the request or not supported`);
  }
}

function invalid({ label }: Signature, problem: string): ProtocolError {
  return new ProtocolError('signature_invalid', `The signature ${label} ${problem}.`);
}
