import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Carrier } from '../protocol/call.ts';
import { ProtocolError } from '../protocol/errors.ts';
import { checkJson } from '../validation.ts';

export const MAX_BODY_BYTES = 1024 * 1024;

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The rest of the parser's message quotes the body, which may hold a payment credential.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new ProtocolError('invalid_json', `The request is not valid JSON${position}.`, { path: '$' });
  }
  return value;
}

const decoder = new TextDecoder();

/** Without the byte-order mark that Windows tools put before a saved request. */
export function bodyText({ body }: FastifyRequest): string {
  return decoder.decode(body as Buffer | undefined);
}

/** The checked JSON of a body that was kept as bytes. No body at all is an empty object. */
export function jsonBody(request: FastifyRequest): unknown {
  const value = (request.body as Buffer | undefined)?.length ? parseJson(bodyText(request)) : {};
  checkJson(value);
  return value;
}

export function carrierOf(request: FastifyRequest): Carrier {
  const { method, url, headers, ip, id } = request;
  return { method, url, headers, ip, id, body: request.body as Buffer | undefined };
}

export function sendJson(reply: FastifyReply, status: number, json: string): FastifyReply {
  return reply.code(status).header('content-type', 'application/json; charset=utf-8').send(json);
}
