import type { ErrorCode } from '../../protocol/errors.ts';

const PROTOCOL_ERRORS: Partial<Record<ErrorCode, string>> = {
  invalid_profile_url: 'It named no profile, or one that is not a public HTTPS address.',
  profile_unreachable: 'Its profile could not be fetched.',
  profile_malformed: 'Its profile is not a UCP profile.',
  version_unsupported: 'It speaks another version of UCP.',
  profile_not_trusted: 'It is blocked, or not approved. See Settings, Platforms.',
  signature_missing: 'The shop asks for a signature, and it sent none.',
  signature_invalid: 'Its signature does not match the request.',
  key_not_found: 'It signed with a key that its profile does not list.',
  digest_mismatch: 'The body was changed after it was signed.',
  algorithm_unsupported: 'It signed with an algorithm that UCP does not use.',
  identity_required: "It needs the shopper's token, and sent none that is valid.",
  insufficient_scope: "The shopper's token does not allow this.",
  idempotency_key_conflict: 'It used one idempotency key for two different requests.',
  rate_limited: 'It is over its limit. See Settings, Platforms.',
  service_unavailable: 'The database was down or the shop was overloaded.',
  invalid_request: 'The request has the wrong shape.',
  request_too_large: 'The request holds too many entries.',
  internal_error: "The shop met a fault. The server's log has it.",
};

/** Why a call failed, where its code does not say it plainly. */
export const CAUSES: Record<string, string | undefined> = {
  ...PROTOCOL_ERRORS,
  capabilities_incompatible: 'Its profile does not list the capability that this call needs.',
  not_found: 'What it asked for does not exist, has expired, or belongs to someone else.',
};
