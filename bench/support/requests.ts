import { Pool } from 'undici';
import type { Operation } from '../../src/protocol/operation.ts';
import { OPERATIONS } from '../../src/protocol/operations/index.ts';
import { type BenchRequest, CONNECTIONS, exchange } from './load.ts';

export const TRANSPORTS = ['mcp', 'rest'] as const;

export type Transport = (typeof TRANSPORTS)[number];

const MCP_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

/** A `tools/call` by the shop's guest agent. */
export function mcpRequest(url: string, name: string, args: object, meta?: object): BenchRequest {
  const params = {
    name,
    arguments: { meta: { 'ucp-agent': { profile: `${url}/.well-known/ucp-agent` }, ...meta }, ...args },
  };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  return { method: 'POST', path: '/mcp', headers: MCP_HEADERS, body };
}

export interface Arguments {
  id?: string;
  input?: object;
  key?: string;
  token?: string;
}

/** A call of any operation by the shop's guest agent. */
export function operationRequest(url: string, transport: Transport, name: string, args: Arguments): BenchRequest {
  const { id, input, key, token } = args;
  const { method, path, input: declared } = OPERATIONS.find((operation) => operation.name === name) as Operation;
  const proof = token && { authorization: `Bearer ${token}` };
  if (transport === 'mcp') {
    const wrapped = declared && { [declared.container]: input };
    return {
      ...mcpRequest(url, name, { id, ...wrapped }, { 'idempotency-key': key }),
      headers: { ...MCP_HEADERS, ...proof },
    };
  }
  const headers = {
    'ucp-agent': `profile="${url}/.well-known/ucp-agent"`,
    ...proof,
    ...(input && { 'content-type': 'application/json' }),
    ...(key && { 'idempotency-key': key }),
  };
  return { method, path: path.replace('{id}', id ?? ''), headers, body: input && JSON.stringify(input) };
}

/** The operation's payload in a reply of either transport. Throws where the call failed. */
export function payloadOf<Payload>(body: Buffer): Payload {
  const reply = JSON.parse(body.toString());
  const payload = reply.result?.structuredContent ?? reply;
  if (!payload.ucp || payload.ucp.status === 'error') throw new Error(`A call failed: ${body.subarray(0, 500)}`);
  return payload;
}

/** Sends the requests, a number at a time, and gives their payloads in the same order. */
export async function sendAll<Payload>(url: string, requests: BenchRequest[]): Promise<Payload[]> {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const replies = requests.map(async (request) => payloadOf<Payload>(await exchange(pool, request)));
  return Promise.all(replies).finally(() => pool.destroy());
}

/** Gives the list's entries in turn, for ever. */
export function inTurn<T>(list: T[]): () => T {
  let index = 0;
  return () => list[index++ % list.length] as T;
}
