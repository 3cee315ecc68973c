import { fileURLToPath } from 'node:url';
import { type ServerProcess, startProcess } from '../../test/support/processes.ts';

const PROGRAM = fileURLToPath(new URL('fixed-reply-server.ts', import.meta.url));

/** Bare `node:http`, or the official MCP server SDK in one of its two forms. */
export type Yardstick = 'bare' | 'sdkHandler' | 'sdkTransport';

/** Lets `work` use servers that always answer with `reply`. */
export async function withFixedReplies<T>(
  kinds: Yardstick[],
  reply: string,
  work: (servers: ServerProcess[]) => Promise<T>,
): Promise<T> {
  const servers: ServerProcess[] = [];
  try {
    for (const kind of kinds) servers.push(await startProcess(['--import', 'tsx', PROGRAM, kind, reply]));
    return await work(servers);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
