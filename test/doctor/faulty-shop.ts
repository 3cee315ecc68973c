import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { type ShopOptions, startShop } from '../support/shop.ts';

/** A request to the shop, and once it has answered, its response. A fault changes either in place. */
export interface Exchange {
  path: string;
  requestHeaders: Record<string, string>;
  /** The request's JSON. */
  sent?: any;
  tool?: string;
  status?: number;
  headers?: Record<string, string>;
  /** The response's JSON, else its `bytes`. */
  json?: any;
  bytes?: Buffer | string;
}

export interface Fault {
  /** Setting `status` answers in the shop's place. */
  before?(exchange: Exchange): unknown;
  after?(exchange: Exchange): unknown;
}

const HOP_BY_HOP = /^(host|connection|keep-alive|content-length|content-encoding|transfer-encoding)$/;
const endToEnd = (entries) => Object.fromEntries([...entries].filter(([name]) => !HOP_BY_HOP.test(name)));

/** A real shop behind a proxy of the test's own, which breaks it in whatever way `fault` says. */
export async function startFaultyShop({ tls, ...options }: ShopOptions & { tls?: object } = {}) {
  const listener = (request, response) => relay(request, response).catch((error) => response.destroy(error));
  const front = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${front.address().port}`;
  const shop = await startShop({ ...options, deployment: { publicUrl: url } });

  async function relay(request, response) {
    const body = await text(request);
    const sent = body ? JSON.parse(body) : undefined;
    const requestHeaders = endToEnd(Object.entries(request.headers));
    const exchange: Exchange = { path: request.url, requestHeaders, sent, tool: sent?.params?.name };
    await faulty.fault.before?.(exchange);
    if (!exchange.status) {
      const init = { method: request.method, headers: requestHeaders, body: sent && JSON.stringify(sent) };
      const answer = await fetch(shop.url + exchange.path, { ...init, redirect: 'manual' });
      Object.assign(exchange, { status: answer.status, headers: endToEnd(answer.headers) });
      if (exchange.headers['content-type']?.includes('json')) exchange.json = await answer.json();
      else exchange.bytes = Buffer.from(await answer.arrayBuffer());
      await faulty.fault.after?.(exchange);
    }
    faulty.exchanges.push(exchange);
    response.writeHead(exchange.status, exchange.headers).end(exchange.bytes ?? JSON.stringify(exchange.json));
  }

  const faulty = {
    url,
    shop,
    fault: {} as Fault,
    exchanges: [] as Exchange[],
    async stop() {
      front.closeAllConnections();
      await Promise.all([once(front.close(), 'close'), shop.stop()]);
    },
  };
  return faulty;
}

export function atPath(start: string, change: (exchange: Exchange) => unknown): Fault {
  return { after: (exchange) => exchange.path.startsWith(start) && change(exchange) };
}

export function atProfile(change: (exchange: Exchange) => unknown): Fault {
  return { after: (exchange) => exchange.path === '/.well-known/ucp' && change(exchange) };
}

export function atMethod(method: string, change: (json: any) => unknown): Fault {
  return { after: ({ sent, json }) => sent?.method === method && change(json) };
}

/** Changes the payloads of a tool. */
export function atTool(name: string, change: (payload: any, args: any) => unknown): Fault {
  return {
    after: ({ tool, json, sent }) =>
      tool === name && json.result && change(json.result.structuredContent, sent.params.arguments),
  };
}

/** The checks that failed or warned, such as `fail cart.images`. */
export function findingsOf({ checks }) {
  return checks.filter(({ fix }) => fix).map(({ status, id }) => `${status} ${id}`);
}
