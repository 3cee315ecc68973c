import type { Readable, Writable } from 'node:stream';
import { MAX_BODY_BYTES } from '../http/json.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import { type Channel, dispatch } from './dispatch.ts';
import { errorReply } from './json-rpc.ts';

/** Only a line feed ends a line: `readline` also splits at U+2028, which JSON may hold. A line over the limit is cut. */
async function* linesOf(input: Readable): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of input.setEncoding('utf8')) {
    const lines = (pending + chunk).split('\n');
    pending = (lines.pop() as string).slice(0, MAX_BODY_BYTES + 1);
    yield* lines;
  }
  yield pending;
}

/** Answers one message a line, in order, until the input ends. With a token, every call is that shopper's. */
export async function serveStdio(services: Services, input: Readable, output: Writable, token?: string): Promise<void> {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const channel: Channel = {
    services,
    transport: 'stdio',
    carrier: { method: '', url: '', headers, body: undefined, ip: '' },
  };
  for await (const line of linesOf(input)) {
    if (!line.trim()) continue;
    const reply =
      Buffer.byteLength(line) > MAX_BODY_BYTES
        ? errorReply(null, new ProtocolError('body_too_large', `The message is larger than ${MAX_BODY_BYTES} bytes.`))
        : await dispatch(channel, line);
    if (reply) output.write(`${reply.json}\n`);
  }
}
