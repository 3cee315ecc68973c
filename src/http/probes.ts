import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Deployment } from '../deployment.ts';
import { isReachable } from '../monitoring/health.ts';
import type { Metrics } from '../monitoring/metrics.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import { sameSecret } from '../secrets.ts';
import { refuseUnlessLocal } from './host-guard.ts';

export function probeRoutes(app: FastifyInstance, { live, database, deployment }: Services, metrics: Metrics): void {
  const probe = { config: { isProbe: true } };
  app.get('/healthz', probe, async () => ({ status: 'ok' }));
  app.get('/readyz', probe, async (_request, reply) => {
    const status = !(await isReachable(database)) ? 'database_unavailable' : live.isReady ? 'ready' : 'loading';
    return status === 'ready' ? { status } : reply.code(503).header('retry-after', '1').send({ status });
  });
  app.get('/metrics', probe, async (request, reply) => {
    if (!mayReadMetrics(request, deployment)) {
      const content = 'Set UCP_GROCER_METRICS_TOKEN, and send it as Authorization: Bearer TOKEN.';
      throw new ProtocolError('identity_required', content, { challenge: 'Bearer realm="metrics"' });
    }
    return reply.type(metrics.registry.contentType).send(await metrics.registry.metrics());
  });
}

/** With no token, only a shop that is itself on loopback shows them, and only to this machine. */
function mayReadMetrics({ headers, socket }: FastifyRequest, { metricsToken, publicUrl }: Deployment): boolean {
  if (metricsToken) return sameSecret(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '', metricsToken);
  return !publicUrl && !refuseUnlessLocal(headers) && /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? '');
}
