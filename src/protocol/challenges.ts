import type { Call } from './call.ts';
import type { Caller } from './caller.ts';
import { MCP_PATH } from './discovery.ts';
import { ProtocolError } from './errors.ts';
import type { Operation } from './operation.ts';
import type { Services } from './services.ts';

type Arrival = Pick<Call, 'transport'>;

/** `resource_metadata` tells an OAuth client where to get a token for the endpoint that it called. */
function challenge({ url }: Services, { transport }: Arrival, ...parameters: string[]): string {
  const metadata = `${url}/.well-known/oauth-protected-resource${transport === 'rest' ? '' : MCP_PATH}`;
  return [`Bearer realm="${url}"`, ...parameters, `resource_metadata="${metadata}"`].join(', ');
}

/** The 401 for a call that needs a linked shopper or a platform's proof, and has neither. */
export function identityRequired(services: Services, caller: Arrival, content: string): ProtocolError {
  return new ProtocolError('identity_required', content, { challenge: challenge(services, caller) });
}

export function invalidToken(services: Services, call: Arrival): ProtocolError {
  return new ProtocolError('identity_required', 'The access token is not valid, or has expired.', {
    challenge: challenge(services, call, 'error="invalid_token"'),
  });
}

/** A guest needs no scope, but a token is held to those that it was given. */
export function authorise(services: Services, caller: Caller, { scopes }: Operation): void {
  const { token, transport } = caller;
  if (!token?.shopper && services.live.current.settings.agents.require_account && transport !== 'stdio') {
    throw identityRequired(services, caller, "This shop serves agents only with a shopper's linked account.");
  }
  if (!token || scopes.some((scope) => token.scopes.includes(scope))) return;
  throw new ProtocolError('insufficient_scope', `This operation needs the scope ${scopes[0]}.`, {
    challenge: challenge(services, caller, 'error="insufficient_scope"', `scope="${scopes[0]}"`),
  });
}
