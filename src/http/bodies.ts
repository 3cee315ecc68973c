import type { ServerResponse } from 'node:http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ProtocolError } from '../protocol/errors.ts';
import { OVERLOADED } from './admission.ts';

const BODY_TIMEOUT_MS = 30_000;
/** Ordinary calls fit in this, and so go on while others fill the shared room. */
const FREE_BYTES = 32 * 1024;
const SHARED_BYTES = 64 << 20;

type Done = (refusal: Error | null, body?: Buffer) => void;

/** Reads request bodies into memory, within a time and a size for each, and a size for all that are held at once. */
export class Bodies {
  #sharedBytes = 0;

  read(request: FastifyRequest, response: ServerResponse, done: Done): void {
    const { raw, headers } = request;
    const limit = request.routeOptions.bodyLimit;
    const chunks: Buffer[] = [];
    let size = 0;
    let borrowed = 0;

    const finish = (refusal: Error | null): void => {
      clearTimeout(timer);
      raw.off('data', take).off('end', end).off('error', cutShort);
      done(refusal, refusal ? undefined : Buffer.concat(chunks.splice(0)));
    };
    const take = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size > limit) finish(tooLarge(limit));
      else if (size > FREE_BYTES) {
        if (borrowed === 0) response.once('close', giveBack);
        borrowed += chunk.length;
        this.#sharedBytes += chunk.length;
        if (this.#sharedBytes > SHARED_BYTES) finish(OVERLOADED);
      }
    };
    const giveBack = (): void => {
      this.#sharedBytes -= borrowed;
    };
    const end = (): void => finish(null);
    const cutShort = (): void => finish(new ProtocolError('invalid_request', 'The request body was cut short.'));
    const timer = setTimeout(() => finish(tooSlow()), BODY_TIMEOUT_MS);

    if (raw.destroyed) cutShort();
    else if (Number(headers['content-length']) > limit) finish(tooLarge(limit));
    else raw.on('data', take).on('end', end).on('error', cutShort);
  }
}

/** For routes that read the body as a stream, and bound it themselves. */
export function leaveBodiesUnread(scope: FastifyInstance): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', (_request, _payload, done) => done(null));
}

function tooLarge(limit: number): ProtocolError {
  return new ProtocolError('body_too_large', `The request body is larger than ${limit} bytes.`, { path: '$' });
}

function tooSlow(): ProtocolError {
  return new ProtocolError('request_timeout', `The request body took more than ${BODY_TIMEOUT_MS / 1000} seconds.`);
}
