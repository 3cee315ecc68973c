import { once } from 'node:events';
import { createServer as createHttpServer, type Server } from 'node:http';
import { createServer as createHttpsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { DEFAULT_PORT, type Deployment } from '../deployment.ts';
import { UserError } from '../errors.ts';
import { HOUR_MS } from '../time.ts';

const MAX_CONNECTIONS = 10_000;
/** For the admin API's uploads. Any other body has less time. */
const REQUEST_TIMEOUT_MS = HOUR_MS;
const SHUTDOWN_GRACE_MS = 10_000;
/** Longer than common load balancers keep an idle connection, so that they never use one as we close it. */
const KEEP_ALIVE_MS = 72_000;

export function createListener({ tls }: Deployment): Server {
  const options = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_TIMEOUT_MS };
  const listener = tls ? createSecureListener({ ...options, ...tls }) : createHttpServer(options);
  listener.maxConnections = MAX_CONNECTIONS;
  return listener;
}

function createSecureListener(options: ServerOptions): Server {
  try {
    return createHttpsServer({ ...options, minVersion: 'TLSv1.3' });
  } catch (error) {
    throw new UserError(`TLS needs a PEM certificate and its own PEM key: ${(error as Error).message}`);
  }
}

/** Gives the port. */
export async function listen(
  listener: Server,
  { port = DEFAULT_PORT, host = '127.0.0.1' }: Deployment,
): Promise<number> {
  await once(listener.listen({ port, host, backlog: 2048 }), 'listening').catch((error: Error) => {
    throw new UserError(
      `Cannot listen on ${host} port ${port}: ${error.message}. Choose another with --port or --host.`,
    );
  });
  return (listener.address() as AddressInfo).port;
}

/** Takes no more connections, and waits for the requests under way. */
export async function drain(listener: Server): Promise<void> {
  // A connection that was busy when we began to close would otherwise be kept alive.
  listener.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
  const closeIdle = setInterval(() => listener.closeIdleConnections(), 20);
  const giveUp = setTimeout(() => listener.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await new Promise((resolve) => listener.close(resolve));
  clearInterval(closeIdle);
  clearTimeout(giveUp);
}
