import Type, { type Static } from 'typebox';
import { InvalidInput } from '../errors.ts';
import { formatMoney } from '../money.ts';
import { ORDER_STATUSES, type Order } from '../orders/order.ts';
import { ordersCsv } from '../orders/order-csv.ts';
import { allOrders, findOrder, listOrders, type OrderFilter } from '../orders/order-store.ts';
import { acceptOrder, changeStatus, noSuchOrder, pickOrder, refundOrder, storeOf } from '../orders/orders.ts';
import { Picks } from '../orders/picks.ts';
import { RefundRequest } from '../orders/refunds.ts';
import { orderSummary, type StaffOrder, staffView } from '../orders/staff-view.ts';
import { substitutesFor } from '../orders/substitutes.ts';
import { Id, optionalText } from '../shop/request-fields.ts';
import { inBrief } from '../staff/differences.ts';
import { LastId, pageSize } from './paging.ts';
import { type AdminContext, type AdminRoute, adminRoute, Download } from './route.ts';

const Time = Type.Optional(Type.String({ format: 'date-time' }));

const Filter = Type.Object({
  store_id: Type.Optional(Type.Array(Id, { minItems: 1, maxItems: 1000, description: 'May be repeated.' })),
  status: Type.Optional(Type.Array(Type.Enum(ORDER_STATUSES), { minItems: 1, description: 'May be repeated.' })),
  label: optionalText(50),
  slot_from: Time,
  slot_until: Time,
  placed_from: Time,
  placed_until: Time,
  sort: Type.Optional(Type.Enum(['newest', 'slot'], { description: 'newest by default.' })),
});

function filterOf(query: Static<typeof Filter>): OrderFilter {
  const time = (name: 'slot_from' | 'slot_until' | 'placed_from' | 'placed_until'): number | undefined => {
    const parsed = query[name] === undefined ? undefined : Date.parse(query[name]);
    if (Number.isNaN(parsed)) throw new InvalidInput(`$.${name}`, 'must be a time such as 2027-01-31T00:00:00Z.');
    return parsed;
  };
  return {
    storeIds: query.store_id,
    statuses: query.status,
    label: query.label?.trim().toUpperCase(),
    slotFrom: time('slot_from'),
    slotUntil: time('slot_until'),
    placedFrom: time('placed_from'),
    placedUntil: time('placed_until'),
    bySlot: query.sort === 'slot',
  };
}

const CHANGE = { scope: 'orders', method: 'POST' } as const;

/** The record of changes names the order and its goods as staff know them, and not by their ids. */
function changed(
  { services, note }: AdminContext<unknown, unknown>,
  order: Order,
  describe?: (view: StaffOrder) => string,
): StaffOrder {
  const view = staffView(services.url, order);
  note([`${view.id} ${view.label}`, describe?.(view)].filter(Boolean).join(' · '));
  return view;
}

function linesInBrief({ lines }: StaffOrder, given: { id: string }[] = []): string {
  const titleOf = (id: string): string => lines.find((line) => line.id === id)?.item.title ?? id;
  return given.map(({ id, ...rest }) => [titleOf(id), inBrief(rest)].filter(Boolean).join(': ')).join(' · ');
}

export const ORDER_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_orders',
    summary: 'Lists orders. Amounts are in minor units.',
    scope: 'orders',
    method: 'GET',
    path: '/orders',
    query: Type.Object({
      ...Filter.properties,
      after: LastId,
      limit: pageSize({ usual: 100, most: 500 }),
    }),
    async run({ services: { database }, query }) {
      const { limit = 100 } = query;
      const after = query.after === undefined ? undefined : await findOrder(database.read, query.after);
      if (query.after !== undefined && !after) throw new InvalidInput('$.after', 'is not the id of an order.');
      const found = await listOrders(database.read, { ...filterOf(query), after }, limit + 1);
      return { orders: found.slice(0, limit).map(orderSummary), has_more: found.length > limit };
    },
  }),
  adminRoute({
    name: 'export_orders',
    summary: "Gives orders as CSV, in each store's time.",
    scope: 'orders',
    method: 'GET',
    path: '/orders.csv',
    query: Type.Object({
      ...Filter.properties,
      rows: Type.Optional(Type.Enum(['orders', 'lines'], { description: 'orders by default.' })),
    }),
    async run({ services, query }) {
      const orders = allOrders(services.database.read, filterOf(query));
      return new Download('orders.csv', 'text/csv; charset=utf-8', ordersCsv(orders, query.rows === 'lines'));
    },
  }),
  adminRoute({
    name: 'get_order',
    summary: 'Gives an order, with all that a picker needs.',
    scope: 'orders',
    method: 'GET',
    path: '/orders/{id}',
    async run({ services, params: { id = '' } }) {
      const order = await findOrder(services.database.read, id);
      if (!order) throw noSuchOrder(id);
      return staffView(services.url, order);
    },
  }),
  adminRoute({
    name: 'list_substitutes',
    summary: "Suggests what the store has that the shopper would accept in a line's place.",
    scope: 'orders',
    method: 'GET',
    path: '/orders/{id}/lines/{line_id}/substitutes',
    query: Type.Object({ query: optionalText(200, 'Words or a barcode. By default, what is most alike.') }),
    async run({ services, params: { id = '', line_id = '' }, query }) {
      const order = await findOrder(services.database.read, id);
      if (!order) throw noSuchOrder(id);
      const visit = await storeOf(services, services.database.read, order);
      return { substitutes: visit ? substitutesFor(visit, order, line_id, query.query) : [] };
    },
  }),
  adminRoute({
    ...CHANGE,
    name: 'accept_order',
    summary: "Accepts an unverified buyer's unpaid order, so that it no longer counts against such buyers' share.",
    path: '/orders/{id}/accept',
    run: async (call) => changed(call, await acceptOrder(call.services, call.params.id as string)),
  }),
  adminRoute({
    ...CHANGE,
    name: 'pick_order',
    summary: 'Records quantities, weights and substitutes. A line that is never named counts as picked in full.',
    path: '/orders/{id}/picks',
    body: Type.Object({ lines: Picks }),
    async run(call) {
      const { services, params, body, actor } = call;
      const order = await pickOrder(services, params.id as string, body.lines, actor);
      return changed(call, order, (view) => linesInBrief(view, body.lines));
    },
  }),
  adminRoute({
    ...CHANGE,
    name: 'set_order_status',
    summary: 'Moves an order on. "ready" settles the amount and captures it; "canceled" gives everything back.',
    path: '/orders/{id}/status',
    body: Type.Object({
      status: Type.Enum(ORDER_STATUSES),
      reason: optionalText(500, 'Why the order is canceled. The shopper sees this.'),
    }),
    async run(call) {
      const { services, params, body, actor } = call;
      const order = await changeStatus(services, params.id as string, {
        status: body.status,
        reason: body.reason,
        actor,
      });
      return changed(call, order, () => inBrief(body));
    },
  }),
  adminRoute({
    ...CHANGE,
    name: 'refund_order',
    summary: 'Refunds lines or an amount, once the order is ready.',
    path: '/orders/{id}/refunds',
    body: RefundRequest,
    async run(call) {
      const { lines, amount, reason } = call.body;
      const order = await refundOrder(call.services, call.params.id as string, call.body);
      return changed(call, order, (view) =>
        [linesInBrief(view, lines), amount && formatMoney(amount, view.currency), reason].filter(Boolean).join(' · '),
      );
    },
  }),
];
