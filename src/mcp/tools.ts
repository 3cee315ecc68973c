import { type Operation, replySchema } from '../protocol/operation.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';

function metaSchema({ effect, needsIdempotencyKey }: Operation): object {
  const key = { type: 'string', description: 'A new UUID. Send the same one when you retry this call.' };
  return {
    type: 'object',
    properties: {
      'ucp-agent': {
        type: 'object',
        properties: {
          profile: { type: 'string', description: "The URL of your platform's UCP profile, if it has one." },
        },
      },
      ...(effect !== 'reads' && { 'idempotency-key': key }),
    },
    required: needsIdempotencyKey ? ['idempotency-key'] : undefined,
  };
}

/** Self-contained: `$ref` and `$defs` have broken Gemini, and `$schema` Shopify's client. */
function inputSchema(operation: Operation): object {
  const { input, takesId, needsIdempotencyKey } = operation;
  return {
    type: 'object',
    properties: {
      meta: metaSchema(operation),
      id: takesId ? { type: 'string', description: 'As the reply that created it gave it.' } : undefined,
      ...(input && { [input.container]: input.schema }),
    },
    required: [needsIdempotencyKey && 'meta', takesId && 'id', input?.container].filter(Boolean),
  };
}

export const TOOLS: object[] = OPERATIONS.map((operation) => ({
  name: operation.name,
  title: operation.title,
  description: operation.description,
  inputSchema: inputSchema(operation),
  outputSchema: replySchema(operation),
  annotations: {
    readOnlyHint: operation.effect === 'reads',
    destructiveHint: operation.effect === 'ends' || operation.effect === 'updates',
    idempotentHint: operation.effect !== 'creates',
    openWorldHint: false,
  },
}));
