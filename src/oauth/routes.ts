import type { FastifyInstance } from 'fastify';
import { leaveBodiesUnread } from '../http/bodies.ts';
import { publishDocument } from '../http/documents.ts';
import { MCP_PATH } from '../protocol/discovery.ts';
import type { Runtime } from '../shop/runtime.ts';
import { OAUTH_PATHS, resourceMetadata, serverMetadata } from './metadata.ts';
import { registrationRoutes } from './registration.ts';
import { passToProvider } from './server.ts';

/** What an agent's own server calls in order to link accounts. The shopper's side is in `pages/account`. */
export function oauthRoutes(app: FastifyInstance, runtime: Runtime): void {
  const { url, live } = runtime;
  publishDocument(app, '/.well-known/oauth-authorization-server', () => serverMetadata(url));
  for (const path of ['', MCP_PATH]) {
    publishDocument(app, `/.well-known/oauth-protected-resource${path}`, () =>
      resourceMetadata(url, path, live.current.settings.name),
    );
  }
  registrationRoutes(app, runtime);
  app.register(async (scope) => {
    // The library reads the body itself, and bounds it.
    leaveBodiesUnread(scope);
    for (const path of [OAUTH_PATHS.token, OAUTH_PATHS.revocation]) {
      scope.route({
        method: ['POST', 'OPTIONS'],
        url: path,
        async handler(_request, reply) {
          await passToProvider(runtime, reply);
        },
      });
    }
  });
}
