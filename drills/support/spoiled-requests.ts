import { randomUUID } from 'node:crypto';
import { pick } from '../../bench/support/random.ts';
import { ROUTES } from '../../src/admin/routes.ts';
import { OAUTH_PATHS } from '../../src/oauth/metadata.ts';
import { type Call, type Client, inHeader, inPath, operationOf, type RawRequest } from './client.ts';
import type { Nonsense, Schema } from './nonsense.ts';

// biome-ignore format: a list of short values
const HEADERS = [
  'content-type', 'accept', 'authorization', 'cookie', 'origin', 'ucp-agent', 'idempotency-key', 'request-id', 'signature',
  'signature-input', 'content-digest', 'content-encoding', 'mcp-protocol-version', 'mcp-method', 'if-none-match', 'if-match',
];
// biome-ignore format: a list of short values
const RPC_METHODS = [
  'initialize', 'ping', 'tools/list', 'tools/call', 'resources/list', 'resources/read', 'prompts/list', 'prompts/get',
  'server/discover', 'notifications/initialized',
];

// biome-ignore format: a list of short values
const PAGES = [
  '/', '/policies/', '/images/', '/styles/', '/cart/any/', '/account', '/account/sign-in', '/account/sign-up',
  '/account/reset', '/account/reset/', '/account/verify/', '/admin', '/admin/', '/admin/sign-in', '/mcp/messages',
  ...Object.values(OAUTH_PATHS), `${OAUTH_PATHS.authorization}/`, `${OAUTH_PATHS.consent}/`,
];
// biome-ignore format: a list of short values
const FIELDS = [
  'email', 'password', 'name', 'next', 'line', 'quantity', 'action', 'slot', 'quote', 'tip', 'code', 'state', 'scope',
  'client_id', 'client_name', 'grant_type', 'redirect_uri', 'redirect_uris', 'response_type', 'token', 'sessionId',
];

/** A good call with something wrong in its input, its id, its key, its framing or its headers. */
export function spoiledCall(nonsense: Nonsense, client: Client, good: Call): RawRequest {
  const { random } = nonsense;
  const schema = operationOf(good.name).input?.schema as Schema | undefined;
  const call: Call = { ...good, transport: pick(random, ['mcp', 'rest'] as const), key: randomUUID() };
  const roll = random();
  if (schema && roll < 0.75) {
    do call.input = nonsense.spoil(call.input, schema);
    while (random() < 0.3);
    return client.requestFor(call);
  }
  if (roll < 0.82) return client.requestFor({ ...call, [pick(random, ['id', 'key', 'profile'])]: nonsense.anything() });
  if (roll < 0.9) {
    const request = client.requestFor({ ...call, transport: 'mcp' });
    const message = { ...JSON.parse(request.body as string), method: pick(random, RPC_METHODS) };
    return { ...request, body: JSON.stringify(nonsense.spoil(message)) };
  }
  return garbled(nonsense, client.requestFor(call));
}

function garbled(nonsense: Nonsense, request: RawRequest): RawRequest {
  const { random } = nonsense;
  const { headers, body, path } = request;
  const value = pick(random, ['', 'Bearer ', 'sig1=', 'sha-256=:']) + inHeader(nonsense.text());
  return pick(random, [
    { ...request, headers: { ...headers, [pick(random, HEADERS)]: value } },
    { ...request, body: body?.slice(0, Math.floor(random() * body.length)) },
    { ...request, method: pick(random, ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']) },
    { ...request, path: path + pick(random, ['/%', '/%00', '%ff', '//', '?%zz=%', `/${'a'.repeat(5000)}`]) },
  ]);
}

/** A request to any route of the admin API. */
export function spoiledAdminRequest(nonsense: Nonsense, key: string): RawRequest {
  const route = pick(nonsense.random, ROUTES);
  const make = (schema: Schema): unknown => {
    const value = nonsense.make(schema);
    return nonsense.random() < 0.5 ? nonsense.spoil(value, schema) : value;
  };
  const query = Object.entries((route.query && make(route.query as Schema)) ?? {})
    .slice(0, 8)
    .map(([name, value]) => `${inPath(name)}=${inPath(value)}`);
  const path = route.path.replace(/\{(\w+)\}/g, (_, name: string) => inPath(nonsense.text(name)));
  const request = {
    method: route.method,
    path: `/admin/api${path}?${query.join('&')}`.slice(0, 8000),
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: route.takesUpload ? nonsense.text() : route.body && JSON.stringify(make(route.body as Schema)),
  };
  return nonsense.random() < 0.1 ? garbled(nonsense, request) : request;
}

/** A request such as a browser or an OAuth client sends. `links` are pages that the shop has given out. */
export function spoiledPageRequest(nonsense: Nonsense, origin: string, links: string[]): RawRequest {
  const { random } = nonsense;
  const page = pick(random, random() < 0.4 ? links : PAGES);
  const path = page + (/.\/$/.test(page) ? inPath(nonsense.text('id')) : '');
  const fields = Array.from({ length: 8 }, () => [pick(random, FIELDS), nonsense.anything()]);
  const form = fields.map(([name, value]) => `${name}=${inPath(value)}`).join('&');
  const post = (type: string, body: string): RawRequest => ({
    method: 'POST',
    path,
    headers: { origin, 'content-type': type },
    body,
  });
  const request = pick(random, [
    { method: 'GET', path: `${path}?${form}`.slice(0, 8000), headers: {} },
    post('application/x-www-form-urlencoded', form),
    post('application/json', JSON.stringify(Object.fromEntries(fields))),
  ]);
  return random() < 0.2 ? garbled(nonsense, request) : request;
}
