import { OrderReport, readHandOff, reportOrder } from '../checkout/hand-off.ts';
import { type AdminRoute, adminRoute } from './route.ts';

export const HAND_OFF_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'get_hand_off',
    summary: 'Gives the items, store and shopper of a checkout that was sent to your own site.',
    scope: 'hand_off',
    method: 'GET',
    path: '/hand-offs/{reference}',
    run: ({ services, params: { reference = '' } }) => readHandOff(services, reference),
  }),
  adminRoute({
    name: 'report_hand_off_order',
    summary: 'Completes that checkout with the order that your site took. Repeating it changes nothing.',
    scope: 'hand_off',
    method: 'POST',
    path: '/hand-offs/{reference}/order',
    body: OrderReport,
    async run({ services, params: { reference = '' }, body, note }) {
      const { id, order } = await reportOrder(services, reference, body);
      note(`${id} · ${body.id}`);
      return { checkout_id: id, order };
    },
  }),
];
