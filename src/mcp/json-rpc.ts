import type { ProtocolError } from '../protocol/errors.ts';

export type JsonObject = Record<string, unknown>;
export type RequestId = string | number;

export interface RpcRequest {
  id: RequestId;
  method: string;
  params: JsonObject;
}

/** A JSON-RPC response, with the HTTP status and headers that go with it. */
export interface RpcReply {
  status: number;
  json: string;
  headers?: Record<string, string>;
  /** The operation that was called. */
  tool?: string;
}

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;

/** A fault in the use of MCP itself. Faults in the use of UCP are a `ProtocolError`. */
export class RpcError extends Error {
  readonly rpcCode: number;
  readonly status: number;
  readonly body: object | undefined;
  readonly headers = {};

  constructor(rpcCode: number, message: string, status: number, body?: object) {
    super(message);
    this.rpcCode = rpcCode;
    this.status = status;
    this.body = body;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function idOf(message: unknown): RequestId | null {
  const id = isObject(message) ? message.id : undefined;
  return typeof id === 'string' || typeof id === 'number' ? id : null;
}

/** Gives nothing for a notification or a response, which get no answer. */
export function readRequest(message: unknown): RpcRequest | undefined {
  const invalid = (problem: string): RpcError => new RpcError(INVALID_REQUEST, problem, 400);
  if (!isObject(message) || message.jsonrpc !== '2.0')
    throw invalid('A message must be an object with "jsonrpc": "2.0".');
  const { method, params = {} } = message;
  if (method === undefined && ('result' in message || 'error' in message)) return undefined;
  if (typeof method !== 'string') throw invalid('$.method must be a string.');
  if (message.id === undefined) return undefined;
  const id = idOf(message);
  if (id === null) throw invalid('$.id must be a string or a number.');
  if (!isObject(params)) throw new RpcError(INVALID_PARAMS, '$.params must be an object.', 400);
  return { id, method, params };
}

export function resultReply(id: RequestId, resultJson: string): RpcReply {
  return { status: 200, json: `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${resultJson}}` };
}

export function errorReply(
  id: RequestId | null,
  { rpcCode, message, body, status, headers }: RpcError | ProtocolError,
): RpcReply {
  return {
    status,
    headers,
    json: JSON.stringify({ jsonrpc: '2.0', id, error: { code: rpcCode, message, data: body } }),
  };
}
