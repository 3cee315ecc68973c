import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { faultOf } from '../http/faults.ts';
import { isOwnOrigin } from '../http/host-guard.ts';
import { bodyText, carrierOf, sendJson } from '../http/json.ts';
import { MCP_PATH } from '../protocol/discovery.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import { hasSignedReply, replySignature } from '../protocol/signed-replies.ts';
import { dispatch } from './dispatch.ts';
import { EventStreams, messageEvent, STREAM_HEADERS } from './event-streams.ts';
import { errorReply, INVALID_REQUEST, RpcError, type RpcReply } from './json-rpc.ts';

const MESSAGES_PATH = `${MCP_PATH}/messages`;

/** Streamable HTTP, with no sessions, and the older HTTP+SSE transport. `closing` ends the latter's streams. */
export function mcpRoutes(app: FastifyInstance, services: Services, closing: AbortSignal): void {
  const streams = new EventStreams(closing);

  async function answer(request: FastifyRequest): Promise<RpcReply | undefined> {
    const reply = await dispatch({ services, transport: 'mcp', carrier: carrierOf(request) }, bodyText(request));
    request.tool = reply?.tool;
    return reply;
  }

  app.register(async (scope) => {
    scope.setErrorHandler((thrown, request, reply) => send(reply, errorReply(null, faultOf(thrown, request))));
    scope.addHook('onRequest', ({ headers: { origin } }, _reply, done) => {
      if (origin === undefined || isOwnOrigin(origin, services.url)) done();
      else
        done(
          new ProtocolError('host_not_allowed', "Pages of other sites may not call this shop's MCP endpoint.") as never,
        );
    });

    scope.post(MCP_PATH, async (request, reply) => {
      const answered = await answer(request);
      if (!answered) return reply.code(202).send();
      const { accept = '' } = request.headers;
      const takesOnlyStream = accept.includes('text/event-stream') && !/application\/json|\/\*/.test(accept);
      if (takesOnlyStream && answered.status === 200)
        return reply.headers(STREAM_HEADERS).send(messageEvent(answered.json));
      if (hasSignedReply(answered.tool)) reply.headers(await replySignature(services, answered.status, answered.json));
      return send(reply, answered);
    });

    scope.get(MCP_PATH, { exposeHeadRoute: false }, (request, reply) => {
      // A streamable HTTP client names its revision when it asks for a stream, and we have nothing to push to it.
      const { accept = '', 'mcp-protocol-version': revision } = request.headers;
      if (revision !== undefined || !accept.includes('text/event-stream')) refuseMethod(request, reply);
      else streams.open(request.ip, reply, MESSAGES_PATH);
    });
    scope.get('/sse', { exposeHeadRoute: false }, (request, reply) => streams.open(request.ip, reply, MESSAGES_PATH));
    scope.route({ method: ['DELETE', 'PUT', 'PATCH', 'HEAD', 'OPTIONS'], url: MCP_PATH, handler: refuseMethod });

    scope.post<{ Querystring: { sessionId?: string } }>(MESSAGES_PATH, async (request, reply) => {
      const push = streams.find(String(request.query.sessionId));
      const answered = await answer(request);
      // A challenge is acted on only as an HTTP status.
      if (answered?.headers?.['www-authenticate']) return send(reply, answered);
      if (answered) push(answered.json);
      return reply.code(202).send();
    });
  });
}

function send(reply: FastifyReply, { status, json, headers }: RpcReply): FastifyReply {
  return sendJson(headers ? reply.headers(headers) : reply, status, json);
}

function refuseMethod(_request: FastifyRequest, reply: FastifyReply): void {
  const refusal = new RpcError(INVALID_REQUEST, 'This is an MCP endpoint: POST a JSON-RPC message to it.', 405);
  send(reply.header('allow', 'POST'), errorReply(null, refusal));
}
