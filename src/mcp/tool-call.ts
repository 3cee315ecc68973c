import { InvalidInput } from '../errors.ts';
import { profileOfHeader } from '../protocol/agent-header.ts';
import type { Call, Carrier } from '../protocol/call.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Operation } from '../protocol/operation.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import { runCall } from '../protocol/pipeline.ts';
import type { Services } from '../protocol/services.ts';
import { checkJson } from '../validation.ts';
import { INVALID_PARAMS, isObject, type JsonObject, RpcError } from './json-rpc.ts';

const BY_NAME = new Map(OPERATIONS.map((operation) => [operation.name, operation]));

/** Older, Shopify-style tools, which agents still call. They are not listed. */
const ALIASES = new Map<unknown, { name: string; adapt(input: JsonObject): JsonObject }>([
  [
    'search_shop_catalog',
    {
      name: 'search_catalog',
      adapt: ({ context, limit, after, ...rest }) => ({
        pagination: { limit, cursor: after },
        ...rest,
        context: typeof context === 'string' ? { intent: context } : context,
      }),
    },
  ],
  [
    'get_product_details',
    {
      name: 'get_product',
      adapt: ({ product_id, options, ...rest }) => ({
        id: product_id,
        selected: isObject(options) ? Object.entries(options).map(([name, label]) => ({ name, label })) : undefined,
        ...rest,
      }),
    },
  ],
]);

export function findTool(name: unknown): Operation | undefined {
  return BY_NAME.get(ALIASES.get(name)?.name ?? (name as string));
}

/** Runs a `tools/call`, and gives the members of its result as JSON. */
export async function callTool(
  services: Services,
  params: JsonObject,
  carrier: Carrier,
  transport: Call['transport'],
): Promise<string> {
  const operation = findTool(params.name);
  if (!operation) {
    const asked = typeof params.name === 'string' ? `There is no tool "${params.name.slice(0, 100)}".` : 'Name a tool.';
    throw new RpcError(INVALID_PARAMS, `${asked} The tools are ${[...BY_NAME.keys()].join(', ')}.`, 200);
  }
  const given = params.arguments ?? {};
  if (!isObject(given)) throw new InvalidInput('$', 'must be an object of arguments.');
  const { meta = {} } = given;
  if (!isObject(meta)) throw new InvalidInput('$.meta', 'must be an object.');
  const outerMeta = isObject(params._meta) ? params._meta : {};
  checkJson(given);
  checkJson(outerMeta);
  const { id, input, root } = unwrap(operation, given);
  const alias = ALIASES.get(params.name);
  const keys = [meta['idempotency-key'], outerMeta['idempotency-key'], carrier.headers['idempotency-key']];
  const profiles = [profileOfMeta(meta), profileOfMeta(outerMeta), profileOfHeader(carrier.headers['ucp-agent'])];
  try {
    const { json } = await runCall(services, {
      operation,
      transport,
      id,
      input: alias && isObject(input) ? alias.adapt(input) : input,
      profileUrl: theOne(profiles, 'invalid_profile_url', 'agent profiles'),
      idempotencyKey: theOne(keys, 'invalid_request', 'idempotency keys'),
      carrier,
    });
    return `"structuredContent":${json},"content":[{"type":"text","text":${JSON.stringify(json)}}]`;
  } catch (error) {
    throw error instanceof InvalidInput
      ? new InvalidInput(root + error.path.slice(1), error.problem, error.code)
      : error;
  }
}

/** UCP wraps a tool's input in a container, and UCP Playground sends it flat. `root` is where it stood. */
function unwrap(
  { input: declared, takesId }: Operation,
  args: JsonObject,
): { id: unknown; input: unknown; root: string } {
  const id = takesId ? args.id : undefined;
  if (!declared) return { id, input: undefined, root: '$' };
  const wrapped = args[declared.container];
  const isFlat = (name: string): boolean =>
    name !== 'meta' && name !== declared.container && !(takesId && name === 'id');
  const flat = Object.entries(args).filter(([name]) => isFlat(name));
  if (wrapped === undefined) return { id, input: Object.fromEntries(flat), root: '$' };
  const root = `$.${declared.container}`;
  if (!isObject(wrapped)) return { id, input: wrapped, root };
  if (takesId && id !== undefined && wrapped.id !== undefined && wrapped.id !== id) {
    throw new InvalidInput(`${root}.id`, 'must be left out: the id is an argument of its own.');
  }
  return { id, input: flat.length > 0 ? { ...Object.fromEntries(flat), ...wrapped } : wrapped, root };
}

function profileOfMeta(meta: JsonObject): string | undefined {
  const agent = meta['ucp-agent'] ?? {};
  if (isObject(agent) && (agent.profile === undefined || typeof agent.profile === 'string')) return agent.profile;
  throw new ProtocolError('invalid_profile_url', '"ucp-agent" must be an object whose "profile" is a URL.');
}

/** A value that may come in several places, which must then agree. */
function theOne<T>(
  values: (T | undefined)[],
  code: 'invalid_profile_url' | 'invalid_request',
  what: string,
): T | undefined {
  const first = values.find((value) => value !== undefined);
  if (values.every((value) => value === undefined || value === first)) return first;
  throw new ProtocolError(code, `The request names different ${what} in its arguments, its _meta and its headers.`);
}
