import type { FastifyInstance } from 'fastify';
import { faultOf } from '../http/faults.ts';
import type { Services } from '../protocol/services.ts';
import { checkJson } from '../validation.ts';
import { accountRoutes } from './account/routes.tsx';
import { assetRoutes } from './asset-routes.ts';
import { cartRoutes } from './cart-routes.tsx';
import { checkoutRoutes } from './checkout/routes.tsx';
import { orderRoutes } from './order-routes.tsx';
import { PlainPage, sendPage } from './page.tsx';
import { permalinkRoutes } from './permalink-routes.tsx';
import { shopRoutes } from './shop-routes.tsx';

/** Everything that a shopper's browser loads. A fault here is shown as a page. */
export function pageRoutes(app: FastifyInstance, services: Services): void {
  app.register(async (scope) => {
    scope.addHook('preHandler', async ({ params, query }) => checkJson({ path: params, query }));
    scope.setErrorHandler((thrown, request, reply) => {
      if (!services.live.isReady) throw thrown;
      const { status, message, headers } = faultOf(thrown, request);
      const page = <PlainPage shop={services.live.current} title="That did not work" text={message} />;
      return sendPage(reply.headers(headers), page, status);
    });
    const all = [assetRoutes, shopRoutes, cartRoutes, checkoutRoutes, orderRoutes, permalinkRoutes, accountRoutes];
    for (const addRoutes of all) addRoutes(scope, services);
  });
}
