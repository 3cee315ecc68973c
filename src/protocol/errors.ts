import { InvalidInput } from '../errors.ts';
import type { Log } from '../log.ts';
import { error, type Message } from '../messages.ts';
import { StorageUnavailable } from '../storage/database.ts';

/** UCP's error table: the HTTP status, which both transports send, and the JSON-RPC code. */
const ERRORS = {
  invalid_profile_url: [400, -32001],
  profile_unreachable: [424, -32001],
  profile_malformed: [422, -32001],
  version_unsupported: [422, -32001],
  profile_not_trusted: [403, -32000],
  signature_missing: [401, -32000],
  signature_invalid: [401, -32000],
  key_not_found: [401, -32000],
  digest_mismatch: [400, -32600],
  algorithm_unsupported: [400, -32600],
  identity_required: [401, -32000],
  insufficient_scope: [403, -32000],
  idempotency_key_conflict: [409, -32000],
  rate_limited: [429, -32000],
  service_unavailable: [503, -32000],
  invalid_json: [400, -32700],
  invalid_request: [400, -32602],
  request_too_large: [400, -32602],
  body_too_large: [413, -32602],
  request_timeout: [408, -32000],
  host_not_allowed: [403, -32000],
  not_found: [404, -32601],
  internal_error: [500, -32603],
} as const;

export type ErrorCode = keyof typeof ERRORS;

export interface ErrorDetails {
  /** Of the input at fault. */
  path?: string;
  /** In seconds. */
  retryAfter?: number;
  /** The value of `WWW-Authenticate`. */
  challenge?: string;
}

export interface ErrorBody {
  code: string;
  content: string;
  path?: string;
  retry_after?: number;
  messages?: Message[];
}

/** A request that could not be processed at all. Business outcomes are a `Failure` instead. */
export class ProtocolError extends Error {
  readonly code: ErrorCode;
  readonly status: number;
  readonly rpcCode: number;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, content: string, details: ErrorDetails = {}) {
    super(content);
    this.code = code;
    [this.status, this.rpcCode] = ERRORS[code];
    this.details = details;
  }

  get body(): ErrorBody {
    const { path, retryAfter, challenge } = this.details;
    // UCP has one code for both a batch and a body that is too large.
    const code = this.code === 'body_too_large' ? 'request_too_large' : this.code;
    const messages = challenge ? [error(code, this.message, 'requires_buyer_review')] : undefined;
    return { code, content: this.message, path, retry_after: retryAfter, messages };
  }

  get headers(): Record<string, string> {
    const { retryAfter, challenge } = this.details;
    return {
      ...(retryAfter !== undefined && { 'retry-after': String(retryAfter) }),
      // Closing on a client that is still sending would reset the connection before it read the refusal.
      ...(this.code === 'body_too_large' && { connection: 'keep-alive' }),
      ...(challenge && { 'www-authenticate': challenge }),
    };
  }
}

export function errorCodeOf(thrown: unknown): ErrorCode {
  if (thrown instanceof ProtocolError) return thrown.code;
  if (thrown instanceof InvalidInput) return thrown.code === 'request_too_large' ? thrown.code : 'invalid_request';
  return thrown instanceof StorageUnavailable ? 'service_unavailable' : 'internal_error';
}

/** What the caller is told of anything thrown. An unexpected fault is logged, and its text stays here. */
export function toProtocolError(thrown: unknown, log: Log, requestId?: string): ProtocolError {
  if (thrown instanceof ProtocolError) return thrown;
  const code = errorCodeOf(thrown);
  if (thrown instanceof InvalidInput) return new ProtocolError(code, thrown.message, { path: thrown.path });
  if (thrown instanceof StorageUnavailable) {
    log.warn({ request_id: requestId }, thrown.message);
    return new ProtocolError(code, 'The shop is unavailable for a moment. Try again.', { retryAfter: 2 });
  }
  log.error({ request_id: requestId, err: thrown }, 'A request failed.');
  return new ProtocolError(code, 'The shop met an unexpected fault.');
}
