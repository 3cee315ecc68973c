import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { checkReply } from './official-schemas.ts';

export const TRANSPORTS = ['mcp', 'rest'] as const;

/** Written out from the specification, so that the tests do not take the server's own table on trust. */
export const BINDINGS = {
  search_locations: ['POST', '/locations/search', 'location'],
  lookup_locations: ['POST', '/locations/lookup', 'location'],
  search_catalog: ['POST', '/catalog/search', 'catalog'],
  lookup_catalog: ['POST', '/catalog/lookup', 'catalog'],
  get_product: ['POST', '/catalog/product', 'catalog'],
  create_cart: ['POST', '/carts', 'cart'],
  get_cart: ['GET', '/carts/{id}'],
  update_cart: ['PUT', '/carts/{id}', 'cart'],
  cancel_cart: ['POST', '/carts/{id}/cancel'],
  create_checkout: ['POST', '/checkout-sessions', 'checkout'],
  get_checkout: ['GET', '/checkout-sessions/{id}'],
  update_checkout: ['PUT', '/checkout-sessions/{id}', 'checkout'],
  complete_checkout: ['POST', '/checkout-sessions/{id}/complete', 'checkout'],
  cancel_checkout: ['POST', '/checkout-sessions/{id}/cancel'],
  get_order: ['GET', '/orders/{id}'],
};

export interface CallOptions {
  transport?: 'mcp' | 'rest';
  id?: string;
  token?: string;
  /** The shop's guest profile by default; `null` sends none. */
  profile?: string | null;
  /** A new one by default where the operation needs one; `null` sends none. */
  key?: string | null;
  headers?: Record<string, string>;
  /** Changes the request before it is sent, to sign it, say. */
  prepare?: (request: { method: string; url: string; headers: Record<string, string>; body?: string }) => unknown;
}

let nextId = 1;

/** Calls a shop as an agent does. Every payload is checked against the official schemas. */
export class Agent {
  constructor(
    readonly url: string,
    readonly defaults: CallOptions = {},
  ) {}

  with(options: CallOptions) {
    return new Agent(this.url, { ...this.defaults, ...options });
  }

  /** The payload. A protocol error fails the test. */
  async call(name, input?, options?: CallOptions) {
    const { payload, error } = await this.send(name, input, options);
    if (!payload) throw new Error(`${name} was refused: ${JSON.stringify(error)}`);
    return payload;
  }

  /** `{ status, headers }`, with `payload`, or with `error` (and over MCP its `rpcCode`). */
  async send(name, input?, given?: CallOptions) {
    const options = { transport: 'mcp', ...this.defaults, ...given };
    const { transport, id, token, profile = `${this.url}/.well-known/ucp-agent` } = options;
    const { key = /^(cancel|complete)_/.test(name) ? randomUUID() : null } = options;
    const [method, path, container] = BINDINGS[name];
    const headers = { ...(token && { authorization: `Bearer ${token}` }), ...options.headers };
    let request;
    if (transport === 'rest') {
      if (profile !== null) headers['ucp-agent'] ??= `profile="${profile}"`;
      if (key !== null) headers['idempotency-key'] = key;
      const body = method === 'GET' ? undefined : JSON.stringify(input ?? {});
      request = { method, url: this.url + path.replace('{id}', encodeURIComponent(id)), headers, body };
    } else {
      const meta = { 'ucp-agent': profile === null ? undefined : { profile }, 'idempotency-key': key ?? undefined };
      const params = { name, arguments: { meta, id, ...(container && { [container]: input ?? {} }) } };
      const body = JSON.stringify({ jsonrpc: '2.0', id: nextId++, method: 'tools/call', params });
      request = { method: 'POST', url: `${this.url}/mcp`, headers, body };
    }
    if (request.body) headers['content-type'] = 'application/json';
    await options.prepare?.(request);
    const response = await fetch(request.url, request);
    return readAnswer(name, transport, response.status, response.headers, await response.json());
  }
}

export function readAnswer(name, transport, status, headers, body): any {
  if (transport === 'rest' && status >= 400) return { status, headers, error: body };
  if (transport === 'mcp' && body.error) return { status, headers, error: body.error.data, rpcCode: body.error.code };
  const payload = transport === 'rest' ? body : body.result.structuredContent;
  if (transport === 'mcp') expect(JSON.parse(body.result.content[0].text)).toEqual(payload);
  checkReply(name, payload);
  return { status, headers, payload };
}

/** Cart lines from `{ variantId: quantity }`. */
export function lines(quantities) {
  return Object.entries(quantities).map(([id, quantity]) => ({ item: { id }, quantity }));
}

export function totalOf({ totals }, type = 'total') {
  return totals.find((total) => total.type === type)?.amount;
}

export function codesOf({ messages = [] }) {
  return messages.map(({ code }) => code);
}
