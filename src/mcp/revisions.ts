import type { Carrier } from '../protocol/call.ts';
import { INVALID_PARAMS, isObject, RpcError, type RpcRequest } from './json-rpc.ts';

/** It has no `initialize`: each request names the revision in `_meta`, and mirrors its method in headers. */
const STATELESS_REVISION = '2026-07-28';

export const HANDSHAKE_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];

export const REVISIONS = [STATELESS_REVISION, ...HANDSHAKE_REVISIONS];

const HEADER_MISMATCH = -32020;
const UNSUPPORTED_VERSION = -32022;
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';

/** Whether the request is of the stateless revision. Throws where it breaks that revision's rules. */
export function isStateless({ method, params }: RpcRequest, headers: Carrier['headers'] | undefined): boolean {
  const meta = isObject(params._meta) ? params._meta : {};
  const inHeader = headers?.['mcp-protocol-version'];
  const inBody = meta[VERSION_KEY];
  if (inBody === undefined && inHeader !== STATELESS_REVISION) {
    if (inHeader !== undefined && method !== 'initialize') checkSupported(inHeader);
    return false;
  }
  if (typeof inBody !== 'string') throw missing(VERSION_KEY);
  if (headers) checkHeader(headers, 'MCP-Protocol-Version', inBody);
  checkSupported(inBody);
  if (inBody !== STATELESS_REVISION) return false;
  if (!isObject(meta[CAPABILITIES_KEY])) throw missing(CAPABILITIES_KEY);
  if (headers) {
    checkHeader(headers, 'Mcp-Method', method);
    if (method === 'tools/call') checkHeader(headers, 'Mcp-Name', params.name);
    if (method === 'resources/read') checkHeader(headers, 'Mcp-Name', params.uri);
  }
  return true;
}

function missing(key: string): RpcError {
  return new RpcError(INVALID_PARAMS, `$.params._meta["${key}"] is required.`, 400);
}

function checkSupported(requested: string | string[]): void {
  if (REVISIONS.includes(requested as string)) return;
  const message = `Unsupported protocol version. This server speaks ${REVISIONS.join(', ')}.`;
  throw new RpcError(UNSUPPORTED_VERSION, message, 400, { supported: REVISIONS, requested });
}

function checkHeader(headers: Carrier['headers'], name: string, expected: unknown): void {
  const sent = headers[name.toLowerCase()];
  const encoded = /^=\?base64\?(.*)\?=$/.exec(String(sent))?.[1];
  if (sent !== undefined && (encoded === undefined ? sent : Buffer.from(encoded, 'base64').toString()) === expected)
    return;
  throw new RpcError(HEADER_MISMATCH, `The ${name} header is missing, or does not match the request's body.`, 400);
}
