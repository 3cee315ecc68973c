import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Conflict, InvalidInput, NoSuchThing, UserError } from '../errors.ts';
import { leaveBodiesUnread } from '../http/bodies.ts';
import { publishDocument } from '../http/documents.ts';
import { sendFault } from '../http/faults.ts';
import { jsonBody } from '../http/json.ts';
import { findAdminKey } from '../identity/admin-keys.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import { ACTIVITY_ROUTES } from './activity-routes.ts';
import { callRoute } from './call.ts';
import { FEED_ROUTES } from './feed-routes.ts';
import { HAND_OFF_ROUTES } from './hand-off-routes.ts';
import { IMAGE_ROUTES } from './image-routes.ts';
import { IMPORT_ROUTES } from './import-routes.ts';
import { KEY_ROUTES } from './key-routes.ts';
import { adminOpenApiDocument } from './openapi.ts';
import { ORDER_ROUTES } from './order-routes.ts';
import { PLATFORM_ROUTES } from './platform-routes.ts';
import { PRODUCT_ROUTES } from './product-routes.ts';
import { type AdminRoute, Download, versionOf, WithStatus } from './route.ts';
import { SETTINGS_ROUTES } from './settings-routes.ts';
import { SHOPPER_ROUTES } from './shopper-routes.ts';
import { STAFF_ROUTES } from './staff-routes.ts';
import { STORE_ROUTES } from './store-routes.ts';

const ADMIN_API_PATH = '/admin/api';

export const ROUTES: AdminRoute[] = [
  ...IMPORT_ROUTES,
  ...STORE_ROUTES,
  ...PRODUCT_ROUTES,
  ...IMAGE_ROUTES,
  ...FEED_ROUTES,
  ...SHOPPER_ROUTES,
  ...ORDER_ROUTES,
  ...HAND_OFF_ROUTES,
  ...PLATFORM_ROUTES,
  ...SETTINGS_ROUTES,
  ...STAFF_ROUTES,
  ...KEY_ROUTES,
  ...ACTIVITY_ROUTES,
];

/** The API by which the grocer's own systems run the shop. */
export function adminRoutes(app: FastifyInstance, services: Services): void {
  publishDocument(app, `${ADMIN_API_PATH}/openapi.json`, () =>
    adminOpenApiDocument(services.url + ADMIN_API_PATH, ROUTES),
  );
  for (const route of ROUTES) {
    app.register(async (scope) => {
      if (route.takesUpload) leaveBodiesUnread(scope);
      const actors = new WeakMap<FastifyRequest, string>();
      scope.route({
        method: route.method,
        url: ADMIN_API_PATH + route.path.replace(/\{(\w+)\}/g, ':$1'),
        bodyLimit: route.bodyLimit,
        errorHandler: sendAdminFault,
        // Before the body is read, so that a stranger cannot make us hold a large one.
        onRequest: async (request) => {
          actors.set(request, await authenticate(services, request, route));
        },
        handler: async (request, reply) => {
          const result = await callRoute(services, route, {
            actor: actors.get(request) as string,
            params: request.params as Record<string, string>,
            query: request.query as object,
            body: jsonBody(request),
            upload: request.raw,
          });
          if (route.isVersioned) reply.header('etag', `"${versionOf(result as object)}"`);
          return sendResult(reply.header('cache-control', 'no-store'), result);
        },
      });
    });
  }
}

async function authenticate({ database }: Services, request: FastifyRequest, { scope }: AdminRoute): Promise<string> {
  const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  const key = secret ? await findAdminKey(database.read, secret) : undefined;
  const realm = 'Bearer realm="admin"';
  if (!key) {
    const content = 'Send a key from "ucp-grocer admin-key create" as Authorization: Bearer KEY.';
    throw new ProtocolError('identity_required', content, { challenge: realm });
  }
  if (!key.scopes.includes(scope)) {
    const challenge = `${realm}, error="insufficient_scope", scope="${scope}"`;
    throw new ProtocolError('insufficient_scope', `This route needs a key with the scope "${scope}".`, { challenge });
  }
  return `${key.name} (${key.id})`;
}

export function sendResult(reply: FastifyReply, result: object | undefined): FastifyReply {
  if (result === undefined) return reply.code(204).send();
  if (result instanceof WithStatus) return reply.code(result.status).send(result.body);
  if (!(result instanceof Download)) return reply.send(result);
  return reply
    .type(result.type)
    .header('content-disposition', `attachment; filename="${result.name}"`)
    .send(result.content);
}

export function sendAdminFault(thrown: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (!(thrown instanceof UserError) || thrown instanceof InvalidInput) return sendFault(thrown, request, reply);
  const [status, code] =
    thrown instanceof NoSuchThing
      ? [404, 'not_found']
      : thrown instanceof Conflict
        ? [409, 'conflict']
        : [400, 'invalid_request'];
  return reply.code(status).send({ code, content: thrown.message });
}
