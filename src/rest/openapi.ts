import { ERROR_SCHEMA, jsonContent, pathsOf } from '../http/openapi.ts';
import { CAPABILITIES } from '../protocol/capabilities.ts';
import { GUEST_PROFILE_PATH, RELEASE_URL } from '../protocol/discovery.ts';
import { type Operation, replySchema } from '../protocol/operation.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import type { Shop } from '../shop/shop.ts';
import { UCP_VERSION } from '../ucp.ts';

export function openApiDocument(shop: Shop): object {
  return {
    openapi: '3.1.0',
    info: { title: `${shop.settings.name}: Universal Commerce Protocol`, version: UCP_VERSION },
    servers: [{ url: shop.url }],
    paths: pathsOf(OPERATIONS, (operation) => describe(shop, operation)),
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}

function describe(shop: Shop, operation: Operation): object {
  const header = (name: string, required: boolean, example?: string): object => ({
    name,
    in: 'header',
    required,
    schema: { type: 'string' },
    example,
  });
  const { effect, input } = operation;
  const official = CAPABILITIES.find(({ name }) => name === operation.capability)?.schema;
  const content = jsonContent(replySchema(operation));
  return {
    operationId: operation.name,
    summary: operation.title,
    description: operation.description,
    externalDocs: { description: 'The full schema of the reply.', url: `${RELEASE_URL}/schemas/${official}` },
    security: [{}, { token: operation.scopes.slice(0, 1) }],
    parameters: [
      ...(operation.takesId ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
      header('UCP-Agent', true, `profile="${shop.url}${GUEST_PROFILE_PATH}"`),
      header('Request-Id', false),
      ...(effect === 'reads' ? [] : [header('Idempotency-Key', operation.needsIdempotencyKey)]),
    ],
    requestBody: input && { required: true, content: jsonContent(input.schema) },
    responses: {
      200: { description: 'The outcome. `ucp.status` is `error` where the request failed as a whole.', content },
      ...(effect === 'creates' && { 201: { description: 'Created.', content } }),
      default: { description: 'A protocol error.', content: jsonContent(ERROR_SCHEMA) },
    },
  };
}
