import { randomUUID } from 'node:crypto';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import Fastify, { type FastifyInstance, LogController } from 'fastify';
import ipaddr from 'ipaddr.js';
import { UserError } from '../errors.ts';
import { Metrics } from '../monitoring/metrics.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import { Admission } from './admission.ts';
import { Bodies } from './bodies.ts';
import { sendFault } from './faults.ts';
import { refuseUnlessLocal } from './host-guard.ts';
import { MAX_BODY_BYTES } from './json.ts';
import { probeRoutes } from './probes.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** The operation that an MCP request called, for the log. */
    tool: string | undefined;
    /** For the reader of the body, to which Fastify gives no reply. */
    response: ServerResponse;
  }
  interface FastifyContextConfig {
    /** For probes and scrapes, which name any host, are never shed and are not worth a log line. */
    isProbe?: boolean;
  }
}

function requestId({ headers }: IncomingMessage): string {
  const given = headers['request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,100}$/.test(given) ? given : randomUUID();
}

function proxiesOf(list: string): string[] {
  const proxies = list.split(',').map((proxy) => proxy.trim());
  const isProxy = (text: string): boolean =>
    ['loopback', 'uniquelocal'].includes(text) || isIP(text) > 0 || (ipaddr.isValidCIDR(text) && !text.endsWith('/0'));
  if (proxies.every(isProxy)) return proxies;
  throw new UserError(
    `Name the trusted proxies by address, by range (10.0.0.0/8), or as loopback or uniquelocal, not as "${list}".`,
  );
}

/** What all routes share. Bodies stay bytes until a route parses them, since signatures cover the bytes. */
export function createRouter(services: Services, listener: Server): FastifyInstance {
  const { log, live, deployment } = services;
  const admission = new Admission(listener);
  const bodies = new Bodies();
  const metrics = new Metrics(services);
  const app = Fastify({
    loggerInstance: log,
    childLoggerFactory: (logger) => logger,
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: requestId,
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: deployment.trustProxy ? proxiesOf(deployment.trustProxy) : false,
    routerOptions: { maxParamLength: 4096, ignoreTrailingSlash: true },
    frameworkErrors: sendFault,
  }) as unknown as FastifyInstance;

  app.decorateRequest('tool');
  app.decorateRequest('response');
  app.removeAllContentTypeParsers();
  // JSON is named beside the rest, because Fastify remembers the parser only for a type that it finds by name.
  for (const type of ['application/json', '*']) {
    app.addContentTypeParser(type, (request, _payload, done) => bodies.read(request, request.response, done));
  }

  app.addHook('onRequest', (request, reply, done) => {
    request.response = reply.raw;
    reply.header('request-id', request.id);
    if (request.routeOptions.config.isProbe) return done();
    const refusal = deployment.publicUrl ? undefined : refuseUnlessLocal(request.headers);
    if (refusal) done(refusal);
    else if (live.isReady) admission.enter(request.raw, done);
    else live.refresh().then(() => done(), done);
  });
  app.addHook('onResponse', (request, reply, done) => {
    // The route and not the URL, which may hold a cart's secret link.
    const { url: route, config } = request.routeOptions;
    const ms = Math.round(reply.elapsedTime * 10) / 10;
    if (!config.isProbe) {
      metrics.countResponse(reply.statusCode);
      log.info({
        request_id: request.id,
        method: request.method,
        route,
        tool: request.tool,
        status: reply.statusCode,
        ms,
      });
    }
    done();
  });
  app.setErrorHandler(sendFault);
  app.setNotFoundHandler((request) => {
    throw new ProtocolError(
      'not_found',
      `There is no such route for ${request.method}. See ${services.url}/openapi.json.`,
    );
  });
  probeRoutes(app, services, metrics);
  return app;
}
