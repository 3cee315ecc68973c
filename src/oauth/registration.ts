import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { parseClientMetadata } from '../accounts/client-metadata.ts';
import { addUnverifiedClient } from '../accounts/clients.ts';
import { Throttled, throttle } from '../accounts/throttle.ts';
import { InvalidInput } from '../errors.ts';
import { faultOf } from '../http/faults.ts';
import { jsonBody } from '../http/json.ts';
import { networkOf } from '../protocol/rate-limits.ts';
import type { Runtime } from '../shop/runtime.ts';
import { OAUTH_PATHS } from './metadata.ts';

const MAX_REGISTRATION_BYTES = 16_384;
const HEADERS = { 'access-control-allow-origin': '*', 'cache-control': 'no-store' };

/** RFC 7591. The library's own endpoint would store the client's secret in the clear. */
export function registrationRoutes(app: FastifyInstance, runtime: Runtime): void {
  const options = { bodyLimit: MAX_REGISTRATION_BYTES, errorHandler: sendRefusal };
  app.post(OAUTH_PATHS.registration, options, async (request, reply) => {
    const metadata = parseClientMetadata(jsonBody(request));
    await throttle(runtime, ['registrations', networkOf(request.ip)]);
    const { id, secret } = await runtime.database.write((tx) => addUnverifiedClient(tx, metadata));
    reply.code(201).headers(HEADERS);
    return {
      ...metadata,
      client_id: id,
      client_id_issued_at: Math.floor(Date.now() / 1000),
      ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    };
  });
  app.options(OAUTH_PATHS.registration, (_request, reply) => {
    reply.headers({ ...HEADERS, 'access-control-allow-headers': '*' });
    reply.code(204).send();
  });
}

function sendRefusal(thrown: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const send = (status: number, error: string, description: string): FastifyReply =>
    reply.code(status).headers(HEADERS).send({ error, error_description: description });
  if (thrown instanceof Throttled) {
    reply.header('retry-after', thrown.retryAfter);
    return send(429, 'temporarily_unavailable', thrown.message);
  }
  if (thrown instanceof InvalidInput && thrown.path.startsWith('$.redirect_uris')) {
    return send(400, 'invalid_redirect_uri', thrown.message);
  }
  const { status, message } = faultOf(thrown, request);
  return send(status, status < 500 ? 'invalid_client_metadata' : 'server_error', message);
}
