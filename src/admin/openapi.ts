import { ERROR_SCHEMA, jsonContent, pathsOf } from '../http/openapi.ts';
import { VERSION } from '../version.ts';
import type { AdminRoute } from './route.ts';

export function adminOpenApiDocument(url: string, routes: AdminRoute[]): object {
  return {
    openapi: '3.1.0',
    info: { title: 'ucp-grocer admin API', version: VERSION },
    servers: [{ url }],
    paths: pathsOf(routes, describe),
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  };
}

function describe({ name, summary, scope, path, query, body, takesUpload, reply }: AdminRoute): object {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, part]) => part);
  const file = { 'application/octet-stream': {} };
  return {
    operationId: name,
    summary,
    tags: [scope],
    security: [{ key: [scope] }],
    parameters: [
      ...inPath.map((part) => ({ name: part, in: 'path', required: true, schema: { type: 'string' } })),
      ...Object.entries(query?.properties ?? {}).map(([part, schema]) => ({
        name: part,
        in: 'query',
        required: query?.required?.includes(part) ?? false,
        schema,
      })),
    ],
    requestBody: body || takesUpload ? { required: true, content: body ? jsonContent(body) : file } : undefined,
    responses: {
      '2XX': { description: 'Done.', content: reply && jsonContent(reply) },
      default: { description: 'Refused.', content: jsonContent(ERROR_SCHEMA) },
    },
  };
}
