import { createPublicKey, type JsonWebKey } from 'node:crypto';
import Type from 'typebox';
import { InvalidInput } from '../errors.ts';
import { validator } from '../validation.ts';

export const AUTH_METHODS = ['client_secret_basic', 'client_secret_post', 'private_key_jwt', 'none'] as const;

const LOOPBACK_HOSTS = ['127.0.0.1', '[::1]', 'localhost'];

/** Schemes that a browser acts on itself, in place of handing them to an app. */
const BROWSER_SCHEMES = /^(about|blob|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/;

/** What we keep of a client, in RFC 7591's names. */
export interface ClientMetadata {
  client_name: string;
  redirect_uris: string[];
  token_endpoint_auth_method: (typeof AUTH_METHODS)[number];
  grant_types: string[];
  response_types: 'code'[];
  application_type: 'web' | 'native';
  jwks?: { keys: object[] };
  jwks_uri?: string;
}

const Uri = Type.String({ maxLength: 1000 });

const validate = validator(
  Type.Object({
    client_name: Type.Optional(Type.String({ maxLength: 200 })),
    redirect_uris: Type.Optional(Type.Array(Uri, { maxItems: 20 })),
    token_endpoint_auth_method: Type.Optional(Type.Enum(AUTH_METHODS)),
    grant_types: Type.Optional(Type.Array(Type.String())),
    jwks: Type.Optional(Type.Object({ keys: Type.Array(Type.Object({}), { minItems: 1, maxItems: 10 }) })),
    jwks_uri: Type.Optional(Uri),
  }),
);

/** Checks what a client is said to be. As RFC 7591 allows, what we have no use for is dropped and not refused. */
export function parseClientMetadata(input: unknown): ClientMetadata {
  const given = validate(withoutNulls(input));
  const { redirect_uris = [], token_endpoint_auth_method = 'client_secret_basic' } = given;
  const actsAlone = token_endpoint_auth_method !== 'none' && given.grant_types?.includes('client_credentials');
  const links = redirect_uris.length > 0;
  if (!links && !actsAlone) throw new InvalidInput('$.redirect_uris', 'must hold at least one URI.');
  const protocols = redirect_uris.map((uri, index) => checkRedirectUri(uri, `$.redirect_uris[${index}]`).protocol);
  return {
    // Invisible characters could reorder the consent page's text.
    client_name: given.client_name?.replace(/\p{C}/gu, '').trim() || 'Unnamed agent',
    redirect_uris,
    token_endpoint_auth_method,
    grant_types: [
      ...(links ? ['authorization_code', 'refresh_token'] : []),
      ...(actsAlone ? ['client_credentials'] : []),
    ],
    response_types: links ? ['code'] : [],
    application_type: protocols.every((protocol) => protocol === 'https:') ? 'web' : 'native',
    ...(token_endpoint_auth_method === 'private_key_jwt' && keysOf(given)),
  };
}

/** Some libraries write `null` for each field that is not set. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

function checkRedirectUri(uri: string, path: string): URL {
  const url = URL.parse(uri);
  if (!url || /[#\s]/.test(uri) || url.username || url.password) {
    throw new InvalidInput(path, 'must be an absolute URI with no fragment, space or user name.');
  }
  const isWeb = /^https?:$/.test(url.protocol);
  if (
    isWeb ? (url.protocol === 'http:') !== LOOPBACK_HOSTS.includes(url.hostname) : BROWSER_SCHEMES.test(url.protocol)
  ) {
    throw new InvalidInput(path, "must be HTTPS, HTTP on loopback, or in an app's own scheme.");
  }
  return url;
}

function keysOf({ jwks, jwks_uri }: Partial<Pick<ClientMetadata, 'jwks' | 'jwks_uri'>>): Partial<ClientMetadata> {
  if (jwks_uri !== undefined && !jwks) {
    if (!/^https?:$/.test(URL.parse(jwks_uri)?.protocol ?? '')) throw new InvalidInput('$.jwks_uri', 'must be a URL.');
    return { jwks_uri };
  }
  if (!jwks || jwks_uri) throw new InvalidInput('$.jwks', 'or jwks_uri, but not both, is needed for private_key_jwt.');
  for (const [index, key] of jwks.keys.entries()) {
    if (!isPublicKey(key as JsonWebKey))
      throw new InvalidInput(`$.jwks.keys[${index}]`, 'must be a public key, with no private part.');
  }
  return { jwks: { keys: jwks.keys } };
}

function isPublicKey(key: JsonWebKey): boolean {
  try {
    return createPublicKey({ key, format: 'jwk' }) && key.d === undefined;
  } catch {
    return false;
  }
}
