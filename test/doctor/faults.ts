import { setTimeout as sleep } from 'node:timers/promises';
import { CAPABILITY, SCOPE } from '../../src/ucp.ts';
import { atMethod, atPath, atProfile, atTool, type Fault } from './faulty-shop.ts';

/** `shopper` is a demo shopper's letter. */
type Row = [finding: string, detail: string, fault: Fault, options?: { shopper?: string; [name: string]: unknown }];

const set = Object.assign;
const profile = (change) => atProfile(({ json }) => change(json.ucp, json));
const cacheControl = (value) => atProfile(({ headers }) => set(headers, { 'cache-control': value }));
const endpoint = (index, change) =>
  profile(({ services }) => {
    const entry = services['dev.ucp.shopping'][index];
    entry.endpoint = change(entry.endpoint);
  });
const tool = (change) =>
  atMethod('tools/list', ({ result }) => change(result.tools.find(({ name }) => name === 'get_cart')));
const oauth = (change) => atPath('/.well-known/oauth-authorization-server', ({ json }) => change(json));
const badToken = (change): Fault => ({ after: (exchange) => exchange.status === 401 && change(exchange) });
const cart = (change) => atTool('create_cart', change);
const item = (change) => cart(({ line_items }) => change(line_items[0].item));
const image = (change): Fault => ({
  after: (exchange) => exchange.headers['content-type'] === 'image/png' && change(exchange),
});
const refuse = (status, code): Fault => ({
  before: (exchange) => exchange.tool && set(exchange, { status, json: { error: { code: -32000, message: code } } }),
});

function withSize(png, width, height) {
  png.writeUInt32BE(width, 16);
  png.writeUInt32BE(height, 20);
}

const needsSession: Fault = {
  before(exchange) {
    if (exchange.path !== '/mcp' || exchange.sent.method === 'initialize') return;
    if (exchange.requestHeaders['mcp-session-id'] !== 'one') set(exchange, { status: 400, json: { error: {} } });
  },
  after: ({ headers }) => set(headers, { 'mcp-session-id': 'one' }),
};

// biome-ignore format: one fault a line
export const FAULTS: Row[] = [
  ['fail profile.served', 'status 404', atProfile((exchange) => set(exchange, { status: 404 }))],
  ['fail profile.served', 'redirect to /moved', atProfile((exchange) => set(exchange, { status: 301, headers: { location: '/moved' } }))],
  ['fail profile.served', 'not JSON', atProfile((exchange) => set(exchange, { bytes: '<html>' }))],
  ['fail profile.served', 'text/plain', atProfile(({ headers }) => set(headers, { 'content-type': 'text/plain' }))],
  ['fail profile.shape', 'payment_handlers', profile((ucp) => delete ucp.payment_handlers)],
  ['fail profile.shape', 'must be an object', atProfile((exchange) => set(exchange, { json: null }))],
  ['fail profile.version', '2026-04-08', profile((ucp) => set(ucp, { version: '2026-04-08' }))],
  ['fail profile.version', CAPABILITY.cart, profile((ucp) => set(ucp.capabilities[CAPABILITY.cart][0], { version: '2026-04-08' }))],
  ['fail profile.caching', 'no Cache-Control', atProfile(({ headers }) => delete headers['cache-control'])],
  ['fail profile.caching', 'max-age=59', cacheControl('public, max-age=59')],
  ['fail profile.caching', 'no-cache', cacheControl('public, max-age=300, no-cache')],
  ['fail profile.caching', '"max-age=300"', cacheControl('max-age=300')],
  ['warn profile.caching', 'ETag', atProfile(({ headers }) => delete headers.etag)],
  ['fail profile.capabilities', CAPABILITY.locationLookup, profile((ucp) => delete ucp.capabilities[CAPABILITY.locationLookup])],
  ['fail profile.endpoints', 'neither', profile((ucp) => set(ucp, { services: {} }))],
  ['fail profile.endpoints', 'slash', endpoint(1, (url) => `${url}/`)],
  ['fail profile.endpoints', 'absolute', endpoint(0, () => '/mcp')],
  ['fail profile.endpoints', 'not HTTPS', endpoint(0, (url) => url.replace('127.0.0.1', '[::ffff:127.0.0.1]'))],
  ['fail profile.keys', 'private', profile((_ucp, { keys }) => set(keys[0], { d: 'secret' }))],
  ['fail profile.keys', 'webhooks', profile((_ucp, document) => delete document.keys)],
  ['warn profile.keys', 'under keys only', profile((_ucp, document) => delete document.signing_keys)],
  ['warn profile.keys', 'under signing_keys only', profile((ucp, document) => delete document.keys && delete ucp.capabilities[CAPABILITY.order])],

  ['fail mcp.handshake', 'serverInfo', atMethod('initialize', ({ result }) => delete result.serverInfo)],
  ['fail mcp.handshake', '2020-01-01', atMethod('initialize', ({ result }) => set(result, { protocolVersion: '2020-01-01' }))],
  ['fail mcp.tools', 'get_cart is missing', tool((entry) => set(entry, { name: 'fetch_cart' }))],
  ['fail mcp.schemas', 'no description', tool((entry) => delete entry.description)],
  ['fail mcp.schemas', 'argument id', tool(({ inputSchema }) => delete inputSchema.properties.id)],
  ['fail mcp.schemas', 'properties/id/type', tool(({ inputSchema }) => set(inputSchema.properties.id, { type: 'text' }))],
  ['warn mcp.schemas', '$ref', tool(({ inputSchema }) => set(inputSchema.properties, { id: { $ref: '#/properties/meta' } }))],
  ['warn mcp.sessionless', 'status 400', needsSession],
  ['fail mcp.errors', '-32603', atMethod('doctor/unknown', ({ error }) => set(error, { code: -32603 }))],

  ['fail access.call', 'profile_unreachable', refuse(424, 'profile_unreachable')],
  ['warn access.call', 'signature_missing', refuse(401, 'signature_missing')],
  ['fail access.call', 'token is not valid', {}, { token: 'expired', transport: 'rest' }],

  ['warn oauth.offered', 'linked account', profile((ucp) => delete ucp.capabilities[CAPABILITY.identityLinking])],
  ['warn oauth.resource', 'missing', atPath('/.well-known/oauth-protected', (exchange) => set(exchange, { status: 404 }))],
  ['fail oauth.resource', 'names the resource', atPath('/.well-known/oauth-protected', ({ json }) => set(json, { resource: new URL(json.resource).origin }))],
  ['fail oauth.metadata', 'status 404', atPath('/.well-known/oauth-authorization', (exchange) => set(exchange, { status: 404 }))],
  ['fail oauth.metadata', 'Its issuer', oauth((server) => set(server, { issuer: `${server.issuer}/other` }))],
  ['fail oauth.features', 'plain', oauth((server) => server.code_challenge_methods_supported.push('plain'))],
  ['fail oauth.features', 'revocation_endpoint', oauth((server) => delete server.revocation_endpoint)],
  ['fail oauth.features', 'refresh_token', oauth((server) => delete server.grant_types_supported)],
  ['fail oauth.scopes', SCOPE.cart, oauth((server) => set(server, { scopes_supported: server.scopes_supported.filter((scope) => scope !== SCOPE.cart) }))],
  ['fail oauth.challenge', 'as a guest', { before: ({ requestHeaders }) => delete requestHeaders.authorization }],
  ['fail oauth.challenge', 'status 200', badToken((exchange) => set(exchange, { status: 200 }))],
  ['fail oauth.challenge', 'missing', badToken(({ headers }) => delete headers['www-authenticate'])],

  ['fail locations.search', 'name', atTool('search_locations', ({ locations }) => delete locations[0].name)],
  ['fail locations.search', 'no token', atTool('search_locations', (reply) => set(reply, { buyer_address_locations: reply.locations }))],
  ['fail locations.messages', 'must read', atTool('search_locations', ({ messages }) => set(messages[0], { content: 'Keine Adresse.' })), { shopper: 'b' }],
  ['fail locations.messages', 'type info', atTool('search_locations', ({ messages }) => set(messages[0], { type: 'warning' })), { shopper: 'b' }],
  ['fail locations.messages', 'no no_pickup_locations_stored', atTool('search_locations', ({ messages }) => messages.shift()), { shopper: 'c' }],
  ['fail locations.nearby', '60614', atTool('search_locations', (reply, { location }) => location.serves && set(reply, { locations: [] }))],
  ['fail locations.lookup', 'did not give', atTool('lookup_locations', (reply) => set(reply, { locations: [] }))],
  ['fail locations.addresses', 'addr_user_home_01', atTool('lookup_locations', (reply) => delete reply.buyer_address_locations), { shopper: 'a' }],
  ['fail locations.addresses', '11', atTool('search_locations', (reply) => set(reply, { buyer_address_locations: Array(11).fill(reply.buyer_address_locations[0]) })), { shopper: 'a' }],

  ['fail catalog.search', 'Nothing in stock', atTool('search_catalog', (reply) => set(reply, { products: [] }))],
  ['fail catalog.search', 'price.amount', atTool('search_catalog', ({ products }) => set(products[0].variants[0].price, { amount: 2.99 }))],
  ['fail catalog.units', 'LBR', atTool('search_catalog', ({ products }) => set(products[0].variants[0], { quantity_unit: { unit: 'LBR', scale: 2 } }))],
  ['warn catalog.delivery', 'not found', atTool('search_catalog', (reply, { catalog }) => catalog.context?.postal_code && set(reply, { products: [] }))],
  ['fail catalog.rest', 'status 502', atPath('/catalog/search', (exchange) => set(exchange, { status: 502, bytes: 'Bad Gateway' }))],
  ['fail catalog.rest', 'same price', atPath('/catalog/search', ({ json }) => json.products[0].variants[0].price.amount++)],

  ['fail cart.create', 'should hold', cart(({ line_items }) => line_items.pop())],
  ['fail cart.create', 'currency', cart((reply) => delete reply.currency)],
  ['fail cart.create', '$.messages', cart((reply) => set(reply, { messages: null }))],
  ['fail cart.prices', 'was 299 USD, and is 300 USD', item((entry) => entry.price++)],
  ['fail cart.prices', 'sum to', cart(({ totals }) => totals.at(-1).amount++)],
  ['fail cart.titles', '"8 oz"', item((entry) => set(entry, { title: '8 oz' }))],
  ['fail cart.titles', '"var_butter', item((entry) => set(entry, { title: entry.id }))],
  ['fail cart.titles', 'several variants', item((entry) => set(entry, { title: 'Valley Dairy Salted Butter (16 oz)' }))],
  ['fail cart.images', 'no image_url', item((entry) => delete entry.image_url)],
  ['fail cart.images', 'status 404', image((exchange) => set(exchange, { status: 404 }))],
  ['fail cart.images', 'is no PNG', image((exchange) => set(exchange, { bytes: '<svg/>' }))],
  ['fail cart.images', '300 x 64', image(({ bytes }) => withSize(bytes, 300, 64))],
  ['fail cart.images', 'redirects more', image((exchange) => set(exchange, { status: 302, headers: { location: exchange.path } }))],
  // The address is the proxy's own, in a spelling that the guard takes for another private host.
  ['fail cart.images', 'public address', item((entry) => set(entry, { image_url: entry.image_url.replace('http://127.0.0.1', 'https://[::ffff:127.0.0.1]') }))],
  ['fail cart.link', 'no continue_url', cart((reply) => delete reply.continue_url)],
  ['fail cart.link', 'status 500', atPath('/cart/', (exchange) => set(exchange, { status: 500 }))],
  ['fail cart.update', 'should hold', atTool('update_cart', ({ line_items }) => line_items.push(line_items[0]))],
  ['fail cart.update', 'id changed', atTool('update_cart', (reply) => set(reply, { id: 'cart_other' }))],
  ['fail cart.get', 'should hold', atTool('get_cart', ({ line_items }) => line_items?.pop())],
  ['fail cart.cancel', 'no lines', atTool('cancel_cart', (reply) => set(reply, { line_items: [] }))],
  ['fail cart.gone', 'still be fetched', atTool('get_cart', (reply) => set(reply, { line_items: reply.line_items ?? [] }))],
  ['fail cart.gone', 'ucp.status', atTool('get_cart', ({ ucp }) => delete ucp.status)],
  ['fail cart.gone', 'not_found', atTool('get_cart', (reply) => reply.ucp.status && set(reply.messages[0], { code: 'gone' }))],

  ['fail replies.envelope', CAPABILITY.cart, atTool('update_cart', ({ ucp }) => delete ucp.capabilities)],
  ['fail replies.envelope', 'draft', atTool('update_cart', ({ ucp }) => set(ucp, { version: 'draft' }))],
  ['fail replies.latency', 'limit is 5 ms', { before: ({ tool }) => tool && sleep(10) }, { maxLatencyMs: 5 }],
];
