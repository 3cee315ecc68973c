import type { FastifyInstance } from 'fastify';
import { digest } from '../secrets.ts';
import { sendJson } from './json.ts';

/** Serves a public JSON document that any site may read and any cache may keep for five minutes. */
export function publishDocument(app: FastifyInstance, path: string, build: () => object | Promise<object>): void {
  const cors = { 'access-control-allow-origin': '*', 'access-control-expose-headers': 'etag' };
  app.get(path, async (request, reply) => {
    const json = JSON.stringify(await build());
    const etag = `"${digest(json)}"`;
    reply.headers({ ...cors, etag, 'cache-control': 'public, max-age=300' });
    return request.headers['if-none-match']?.includes(etag) ? reply.code(304).send() : sendJson(reply, 200, json);
  });
  app.options(path, (_request, reply) => {
    const methods = 'GET, HEAD, OPTIONS';
    reply.headers({
      ...cors,
      allow: methods,
      'access-control-allow-methods': methods,
      'access-control-allow-headers': '*',
    });
    reply.code(204).send();
  });
}
