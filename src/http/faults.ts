import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Log } from '../log.ts';
import { ProtocolError, toProtocolError } from '../protocol/errors.ts';
import { sendJson } from './json.ts';

/** As `toProtocolError`, for the refusals that Fastify makes before a handler runs too. */
export function faultOf(thrown: unknown, request: FastifyRequest): ProtocolError {
  const { statusCode, message } = thrown as FastifyError;
  if (statusCode !== undefined && statusCode < 500) return new ProtocolError('invalid_request', message);
  return toProtocolError(thrown, request.log as Log, request.id);
}

export function sendFault(thrown: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const fault = faultOf(thrown, request);
  return sendJson(reply.headers(fault.headers), fault.status, JSON.stringify(fault.body));
}
