import { notFound } from '../../messages.ts';
import { findOrder } from '../../orders/order-store.ts';
import { orderView } from '../../orders/order-view.ts';
import { CAPABILITY, SCOPE } from '../../ucp.ts';
import { identityRequired } from '../challenges.ts';
import { type Operation, operation } from '../operation.ts';

export const ORDER_OPERATIONS: Operation[] = [
  operation({
    name: 'get_order',
    title: 'Get an order',
    description:
      'Gives an order as it stands: its status, what was picked or substituted, and the amount to pay. It needs ' +
      "the shopper's linked account, or the proof of the platform that placed the order.",
    capability: CAPABILITY.order,
    scopes: [SCOPE.orderRead, SCOPE.orderManage],
    method: 'GET',
    path: '/orders/{id}',
    effect: 'reads',
    async run({ services, caller, visit: { shopper }, id }) {
      if (!shopper && !caller.isVerified) {
        const content = "An order is shown only to its shopper's token, or to the verified platform that placed it.";
        throw identityRequired(services, caller, content);
      }
      const order = await findOrder(services.database.read, id);
      const platform = order?.platform;
      const isOwn = shopper
        ? order?.shopperId === shopper.id
        : platform?.isVerified && platform.url === caller.profile.url;
      return order && isOwn ? orderView(services.url, order) : notFound('There is no such order.');
    },
  }),
];
