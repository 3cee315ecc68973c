import type { Server as Listener } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { recordActivity } from './activity/recorder.ts';
import { adminRoutes } from './admin/routes.ts';
import { consoleRoutes } from './console/routes.tsx';
import { checkPublicUrl, DEFAULT_PORT, type Deployment, loopbackUrl, type Server } from './deployment.ts';
import { createListener, drain, listen } from './http/listener.ts';
import { createRouter } from './http/server.ts';
import { FOLLOWING_JOBS, SERVER_JOBS } from './jobs.ts';
import { createLog } from './log.ts';
import { mcpRoutes } from './mcp/routes.ts';
import { serveStdio } from './mcp/stdio.ts';
import { oauthRoutes } from './oauth/routes.ts';
import { isLoopbackHost, Outbound } from './outbound.ts';
import { checkSmtpUrl } from './outbox/mail.ts';
import { pageRoutes } from './pages/routes.tsx';
import { createServices, type Services } from './protocol/services.ts';
import { restRoutes } from './rest/routes.ts';
import { stripeWebhookRoute } from './rest/stripe-webhook.ts';
import { readShopRecord } from './settings/shop-record.ts';
import { checkExtensions } from './shop/extensions.ts';
import { startJobs } from './shop/jobs.ts';
import { LiveShop } from './shop/live-shop.ts';
import type { Database } from './storage/database.ts';
import { openDatabase } from './storage/open.ts';

export interface RunningServer extends Server {
  services: Services;
}

async function assemble(database: Database, deployment: Deployment, url: string): Promise<Services> {
  if (deployment.smtpUrl) checkSmtpUrl(deployment.smtpUrl);
  checkExtensions(deployment.extensions);
  const record = await readShopRecord(database.read);
  const stripe = deployment.stripeSecretKey
    ? (await import('./payments/stripe/handlers.ts')).stripeHandlers(deployment, record)
    : [];
  const paymentHandlers = [...stripe, ...(deployment.extensions?.paymentHandlers ?? [])];
  // A proxy can hide from us that a shop is public, so a real shop must ask for loopback as well.
  const allowLoopback = isLoopbackHost(new URL(url).hostname) && (record.sandbox || deployment.allowLoopback === true);
  return createServices({
    database,
    deployment,
    url,
    outbound: new Outbound({ allowLoopback, lookup: deployment.lookup }),
    live: new LiveShop(database.read, url, { ...deployment.extensions, paymentHandlers }),
    log: createLog(deployment.logLevel ?? 'info'),
  });
}

async function createApp(services: Services, listener: Listener, closing: AbortSignal): Promise<FastifyInstance> {
  const app = createRouter(services, listener);
  restRoutes(app, services);
  stripeWebhookRoute(app, services);
  mcpRoutes(app, services, closing);
  adminRoutes(app, services);
  consoleRoutes(app, services);
  oauthRoutes(app, services);
  pageRoutes(app, services);
  await app.ready();
  return app;
}

/** Serves the shop, and resolves once its catalog can be searched. Requests that come earlier wait for that. */
export async function startServer(deployment: Deployment): Promise<RunningServer> {
  const publicUrl = deployment.publicUrl && checkPublicUrl(deployment.publicUrl);
  const listener = createListener(deployment);
  const database = await openDatabase(deployment);
  const closing = new AbortController();
  let stopJobs: (() => Promise<void>) | undefined;
  let closed: Promise<void> | undefined;
  function close(): Promise<void> {
    closing.abort();
    closed ??= Promise.all([drain(listener), stopJobs?.()]).then(() => database.close());
    return closed;
  }

  try {
    // The routes need the URL, which may hold a port that is only known once we listen.
    const port = await listen(listener, deployment);
    const starting = assemble(database, deployment, publicUrl || loopbackUrl(deployment, port));
    const routing = starting.then((services) => createApp(services, listener, closing.signal));
    listener.on('request', (request, response) => {
      routing.then(
        (app) => app.routing(request, response),
        () => response.destroy(),
      );
    });
    const [services] = await Promise.all([starting, routing]);
    await services.live.refresh();
    stopJobs = startJobs(services, [...SERVER_JOBS, recordActivity(services)]);
    return { url: services.url, port, services, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Serves MCP on two streams until the input ends. Links in replies lead to a server at the public URL. */
export async function runStdio(
  deployment: Deployment,
  { input, output, token }: { input: Readable; output: Writable; token?: string },
): Promise<void> {
  const url = deployment.publicUrl ? checkPublicUrl(deployment.publicUrl) : loopbackUrl(deployment, DEFAULT_PORT);
  const database = await openDatabase(deployment);
  try {
    const services = await assemble(database, deployment, url);
    await services.live.refresh();
    const stopJobs = startJobs(services, FOLLOWING_JOBS);
    await serveStdio(services, input, output, token).finally(stopJobs);
  } finally {
    await database.close();
  }
}
