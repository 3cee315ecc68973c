import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { ProtocolError } from '../protocol/errors.ts';
import { randomSecret } from '../secrets.ts';

const MAX_STREAMS = 2000;
const MAX_STREAMS_PER_ADDRESS = 200;
const MAX_UNREAD_BYTES = 4 << 20;
const KEEP_ALIVE_MS = 25_000;

export const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
};

export function messageEvent(json: string): string {
  return `event: message\ndata: ${json}\n\n`;
}

/** The open streams of MCP's HTTP+SSE transport: the only state that a node holds of its own. */
export class EventStreams {
  readonly #streams = new Map<string, { ip: string; response: ServerResponse }>();

  constructor(closing: AbortSignal) {
    const keepAlive = setInterval(() => {
      for (const { response } of this.#streams.values()) response.write(':\n\n');
    }, KEEP_ALIVE_MS).unref();
    closing.addEventListener('abort', () => {
      clearInterval(keepAlive);
      for (const { response } of this.#streams.values()) response.end();
      this.#streams.clear();
    });
  }

  /** Starts a stream, and tells the client where to post its messages. */
  open(ip: string, reply: FastifyReply, messagesPath: string): void {
    const own = [...this.#streams.values()].filter((stream) => stream.ip === ip).length;
    if (this.#streams.size >= MAX_STREAMS || own >= MAX_STREAMS_PER_ADDRESS) {
      throw new ProtocolError('rate_limited', 'Too many event streams are open. Use streamable HTTP.', {
        retryAfter: 30,
      });
    }
    const id = randomSecret();
    const response = reply.hijack().raw;
    this.#streams.set(id, { ip, response });
    response.on('close', () => this.#streams.delete(id));
    response.writeHead(200, STREAM_HEADERS).write(`event: endpoint\ndata: ${messagesPath}?sessionId=${id}\n\n`);
  }

  /** Gives a function that sends a message down the stream. */
  find(id: string): (json: string) => void {
    const response = this.#streams.get(id)?.response;
    if (!response) {
      throw new ProtocolError(
        'not_found',
        'That event stream is not open on this node. HTTP+SSE needs sticky routing.',
      );
    }
    return (json) => {
      if (response.writableLength > MAX_UNREAD_BYTES) response.destroy();
      else if (!response.writableEnded) response.write(messageEvent(json));
    };
  }
}
