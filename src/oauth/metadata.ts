import { AUTH_METHODS } from '../accounts/client-metadata.ts';
import { ALL_SCOPES } from '../ucp.ts';

export const OAUTH_PATHS = {
  authorization: '/oauth/authorize',
  consent: '/oauth/consent',
  token: '/oauth/token',
  revocation: '/oauth/revoke',
  registration: '/oauth/register',
};

/** For `private_key_jwt`. */
export const ASSERTION_ALGORITHMS = ['ES256', 'ES384', 'Ed25519', 'EdDSA', 'PS256', 'RS256'] as const;

/** RFC 8414. The library's own document would offer OpenID Connect, which we do not. */
export function serverMetadata(url: string): object {
  return {
    issuer: url,
    authorization_endpoint: url + OAUTH_PATHS.authorization,
    token_endpoint: url + OAUTH_PATHS.token,
    revocation_endpoint: url + OAUTH_PATHS.revocation,
    registration_endpoint: url + OAUTH_PATHS.registration,
    scopes_supported: ALL_SCOPES,
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: ['authorization_code', 'refresh_token', 'client_credentials'],
    code_challenge_methods_supported: ['S256'],
    authorization_response_iss_parameter_supported: true,
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    token_endpoint_auth_signing_alg_values_supported: ASSERTION_ALGORITHMS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_signing_alg_values_supported: ASSERTION_ALGORITHMS,
  };
}

/** RFC 9728, for the endpoint at `path`. */
export function resourceMetadata(url: string, path: string, name: string): object {
  return {
    resource: url + path,
    resource_name: name,
    authorization_servers: [url],
    scopes_supported: ALL_SCOPES,
    bearer_methods_supported: ['header'],
  };
}
