import type { FastifyInstance } from 'fastify';
import { publishDocument } from '../http/documents.ts';
import { carrierOf, jsonBody, sendJson } from '../http/json.ts';
import { profileOfHeader } from '../protocol/agent-header.ts';
import { GUEST_PROFILE, GUEST_PROFILE_PATH, shopProfile } from '../protocol/discovery.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import { runCall } from '../protocol/pipeline.ts';
import type { Services } from '../protocol/services.ts';
import { hasSignedReply, replySignature } from '../protocol/signed-replies.ts';
import { PROFILE_PATH } from '../ucp.ts';
import { openApiDocument } from './openapi.ts';

export function restRoutes(app: FastifyInstance, services: Services): void {
  publishDocument(app, PROFILE_PATH, () => shopProfile(services));
  publishDocument(app, GUEST_PROFILE_PATH, () => GUEST_PROFILE);
  publishDocument(app, '/openapi.json', () => openApiDocument(services.live.current));

  for (const operation of OPERATIONS) {
    app.route<{ Params: { id?: string } }>({
      method: operation.method,
      url: operation.path.replace('{id}', ':id'),
      async handler(request, reply) {
        const { status, json } = await runCall(services, {
          operation,
          transport: 'rest',
          id: request.params.id,
          input: jsonBody(request),
          profileUrl: profileOfHeader(request.headers['ucp-agent']),
          idempotencyKey: request.headers['idempotency-key'],
          carrier: carrierOf(request),
        });
        if (hasSignedReply(operation.name)) reply.headers(await replySignature(services, status, json));
        return sendJson(reply.header('cache-control', 'no-store'), status, json);
      },
    });
  }
}
