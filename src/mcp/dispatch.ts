import { parseJson } from '../http/json.ts';
import { membersOf } from '../json-members.ts';
import type { Carrier } from '../protocol/call.ts';
import { toProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import type { Shop } from '../shop/shop.ts';
import { checkJson } from '../validation.ts';
import { VERSION } from '../version.ts';
import {
  errorReply,
  INVALID_PARAMS,
  INVALID_REQUEST,
  idOf,
  METHOD_NOT_FOUND,
  RpcError,
  type RpcReply,
  type RpcRequest,
  readRequest,
  resultReply,
} from './json-rpc.ts';
import { getPrompt, PROMPTS } from './prompts.ts';
import { RESOURCE_TYPE, RESOURCES } from './resources.ts';
import { HANDSHAKE_REVISIONS, isStateless, REVISIONS } from './revisions.ts';
import { callTool, findTool } from './tool-call.ts';
import { TOOLS } from './tools.ts';

const MAX_BATCH = 50;
const RESOURCE_NOT_FOUND = -32002;
const CAPABILITIES = { tools: {}, resources: {}, prompts: {} };
const SERVER_INFO = { name: 'ucp-grocer', version: VERSION };
const STATELESS_MEMBERS = membersOf({
  resultType: 'complete',
  _meta: { 'io.modelcontextprotocol/serverInfo': SERVER_INFO },
});

export interface Channel {
  services: Services;
  transport: 'mcp' | 'stdio';
  carrier: Carrier;
}

/** Answers the text of one JSON-RPC message, or of a batch. Gives nothing where no answer is due, and never throws. */
export async function dispatch(channel: Channel, text: string): Promise<RpcReply | undefined> {
  let message: unknown;
  try {
    message = parseJson(text);
  } catch (thrown) {
    return errorReply(null, toProtocolError(thrown, channel.services.log));
  }
  return Array.isArray(message) ? answerBatch(channel, message) : answer(channel, message);
}

/** Only the revision 2025-03-26 has batches. */
async function answerBatch(channel: Channel, messages: unknown[]): Promise<RpcReply | undefined> {
  if (messages.length === 0 || messages.length > MAX_BATCH) {
    return errorReply(null, new RpcError(INVALID_REQUEST, `A batch must hold 1 to ${MAX_BATCH} messages.`, 400));
  }
  const replies: string[] = [];
  for (const message of messages) {
    const reply = await answer(channel, message);
    if (reply) replies.push(reply.json);
  }
  return replies.length > 0 ? { status: 200, json: `[${replies.join(',')}]` } : undefined;
}

async function answer({ services, transport, carrier }: Channel, message: unknown): Promise<RpcReply | undefined> {
  let tool: string | undefined;
  let reply: RpcReply;
  try {
    const request = readRequest(message);
    if (!request) return undefined;
    const stateless = isStateless(request, transport === 'mcp' ? carrier.headers : undefined);
    let members: string;
    if (request.method === 'tools/call') {
      tool = findTool(request.params.name)?.name;
      members = await callTool(services, request.params, carrier, transport);
    } else {
      checkJson(message);
      // All else but a filled-in prompt is the same for all callers, so the stateless revision may cache it.
      const cache = stateless && request.method !== 'prompts/get' ? { ttlMs: 60_000, cacheScope: 'public' } : {};
      members = membersOf({ ...describe(services.live.current, request, stateless), ...cache });
    }
    reply = resultReply(request.id, stateless ? `{${members},${STATELESS_MEMBERS}}` : `{${members}}`);
  } catch (thrown) {
    reply = errorReply(
      idOf(message),
      thrown instanceof RpcError ? thrown : toProtocolError(thrown, services.log, carrier.id),
    );
  }
  reply.tool = tool;
  return reply;
}

function describe(shop: Shop, { method, params }: RpcRequest, stateless: boolean): object {
  if (method === 'initialize' && !stateless) {
    return {
      protocolVersion: HANDSHAKE_REVISIONS.find((known) => known === params.protocolVersion) ?? HANDSHAKE_REVISIONS[0],
      capabilities: CAPABILITIES,
      serverInfo: { ...SERVER_INFO, title: shop.settings.name },
      instructions: instructions(shop),
    };
  }
  if (method === 'ping' && !stateless) return {};
  if (method === 'server/discover' && stateless) {
    return { supportedVersions: REVISIONS, capabilities: CAPABILITIES, instructions: instructions(shop) };
  }
  if (method === 'tools/list') return { tools: TOOLS };
  if (method === 'prompts/list') return { prompts: PROMPTS };
  if (method === 'prompts/get') return getPrompt(shop, params);
  if (method === 'resources/templates/list') return { resourceTemplates: [] };
  if (method === 'resources/list') {
    return {
      resources: RESOURCES.map(({ uri, name, description }) => ({ uri, name, description, mimeType: RESOURCE_TYPE })),
    };
  }
  if (method === 'resources/read') {
    const { uri } = params;
    const resource = RESOURCES.find((candidate) => candidate.uri === uri);
    if (resource) return { contents: [{ uri, mimeType: RESOURCE_TYPE, text: JSON.stringify(resource.read(shop)) }] };
    const code = stateless ? INVALID_PARAMS : RESOURCE_NOT_FOUND;
    throw new RpcError(code, 'There is no such resource. See resources/list.', 200, { uri });
  }
  // To a client with a handshake, 404 means that its session has ended.
  throw new RpcError(METHOD_NOT_FOUND, `Method not found: ${method.slice(0, 100)}.`, stateless ? 404 : 200);
}

function instructions({ settings, currency }: Shop): string {
  return (
    `This is ${settings.name}, a grocery shop. Find a store or a saved address with search_locations. Call ` +
    'search_catalog once for each ingredient, and put the first variant of the first product in create_cart. Send the ' +
    'same context on every call: location for pickup at a store, or buyer_address_location or postal_code for ' +
    `delivery. Amounts are in minor units of ${currency}. Tell the shopper of any warning in messages, and give them ` +
    "the cart's continue_url to finish in a browser. Or, to order for them, call create_checkout with the cart_id, " +
    'supply what its messages ask for with update_checkout, and once they agree to the total call complete_checkout.'
  );
}
