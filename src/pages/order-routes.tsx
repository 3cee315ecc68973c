import type { FastifyInstance } from 'fastify';
import { findOrder } from '../orders/order-store.ts';
import type { Services } from '../protocol/services.ts';
import { sameSecret } from '../secrets.ts';
import { OrderPage } from './order-page.tsx';
import { PlainPage, sendPage } from './page.tsx';
import { maySeeDetails } from './viewer.tsx';

export function orderRoutes(app: FastifyInstance, services: Services): void {
  app.get<{ Params: { id: string; key: string } }>('/order/:id/:key', async (request, reply) => {
    const shop = services.live.current;
    const order = await findOrder(services.database.read, request.params.id);
    if (!order || !sameSecret(request.params.key, order.linkKey)) {
      const text = 'The link may not be complete. Open it again from your confirmation, or ask your assistant.';
      return sendPage(reply, <PlainPage shop={shop} title="We cannot find this order" text={text} />, 404);
    }
    const showsDetails = !order.isForgotten && (await maySeeDetails(services, request, order));
    return sendPage(reply, <OrderPage shop={shop} order={order} showsDetails={showsDetails} />);
  });
}
