import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Sends exactly these headers, `Host` too, which `fetch` will not. An object is sent as JSON. */
export function sendRaw(url: string, { method = 'POST', headers = {}, body = undefined as any } = {}): Promise<any> {
  return new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, async (response) => {
      const content = await text(response);
      const json = content && response.headers['content-type']?.includes('json') ? JSON.parse(content) : undefined;
      resolve({ status: response.statusCode, headers: response.headers, text: content, json });
    })
      .on('error', reject)
      .end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
}

/** One JSON-RPC request to a shop's MCP endpoint. */
export function rpc(url: string, method: string, params?: object, headers = {}) {
  const body = { jsonrpc: '2.0', id: 1, method, params };
  return sendRaw(`${url}/mcp`, { headers: { 'content-type': 'application/json', ...headers }, body });
}
