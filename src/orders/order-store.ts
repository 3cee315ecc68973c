import type { Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';
import { nextStatuses, type Order, type OrderStatus } from './order.ts';

declare module '../storage/database.ts' {
  interface Tables {
    orders: OrderRow;
  }
}

interface OrderRow {
  id: string;
  label: string;
  shopper_id: string | null;
  store_id: string;
  status: string;
  slot_start: number;
  placed_at: number;
  document: string;
}

function rowOf(order: Order): OrderRow {
  return {
    id: order.id,
    label: order.label,
    shopper_id: order.shopperId ?? null,
    store_id: order.store.id,
    status: order.status,
    slot_start: order.slot.start,
    placed_at: order.placedAt,
    document: JSON.stringify(order),
  };
}

function orderOf({ document }: Pick<OrderRow, 'document'>): Order {
  return JSON.parse(document) as Order;
}

const select = prepare((sql, { id }: { id: string }) =>
  sql.selectFrom('orders').select('document').where('id', '=', id),
);

const insert = prepare((sql, { id, label, shopper_id, store_id, status, slot_start, placed_at, document }: OrderRow) =>
  sql.insertInto('orders').values({ id, label, shopper_id, store_id, status, slot_start, placed_at, document }),
);

export async function findOrder(sql: Sql, id: string): Promise<Order | undefined> {
  return (await select(sql, { id })).rows.map(orderOf)[0];
}

export async function lockOrder(tx: Sql, id: string): Promise<Order | undefined> {
  return (await tx.selectFrom('orders').select('document').where('id', '=', id).forUpdate().execute()).map(orderOf)[0];
}

export async function insertOrder(tx: Sql, order: Order): Promise<void> {
  await insert(tx, rowOf(order));
}

export async function saveOrder(tx: Sql, order: Order): Promise<void> {
  if (order.isForgotten && nextStatuses(order).length === 0) {
    Object.assign(order, { buyer: {}, address: undefined, notes: undefined, consent: undefined });
    for (const line of order.lines) line.note = undefined;
  }
  const { id, shopper_id, status, document } = rowOf(order);
  await tx.updateTable('orders').set({ shopper_id, status, document }).where('id', '=', id).execute();
}

export interface OrderFilter {
  storeIds?: string[];
  shopperId?: string;
  label?: string;
  statuses?: OrderStatus[];
  /** Each range includes its start and not its end. */
  slotFrom?: number;
  slotUntil?: number;
  placedFrom?: number;
  placedUntil?: number;
  /** The earliest slot first, or else the newest order first. */
  bySlot?: boolean;
  /** The last order of the page before. */
  after?: Order;
}

export async function listOrders(sql: Sql, filter: OrderFilter, limit: number): Promise<Order[]> {
  const conditions = [
    ['store_id', 'in', filter.storeIds],
    ['shopper_id', '=', filter.shopperId],
    ['label', '=', filter.label],
    ['status', 'in', filter.statuses],
    ['slot_start', '>=', filter.slotFrom],
    ['slot_start', '<', filter.slotUntil],
    ['placed_at', '>=', filter.placedFrom],
    ['placed_at', '<', filter.placedUntil],
  ] as const;
  let query = sql.selectFrom('orders').select('document');
  for (const [column, operator, value] of conditions) {
    if (value !== undefined) query = query.where(column, operator, value);
  }
  const [column, direction, beyond] = filter.bySlot
    ? (['slot_start', 'asc', '>'] as const)
    : (['placed_at', 'desc', '<'] as const);
  const last = filter.after && rowOf(filter.after);
  if (last) query = query.where((eb) => eb(eb.refTuple(column, 'id'), beyond, eb.tuple(last[column], last.id)));
  return (await query.orderBy(column, direction).orderBy('id', direction).limit(limit).execute()).map(orderOf);
}

/** Every order that the filter admits, read a page at a time. */
export async function* allOrders(sql: Sql, filter: OrderFilter): AsyncGenerator<Order> {
  for (let page = await listOrders(sql, filter, 200); page.length > 0; ) {
    yield* page;
    page = await listOrders(sql, { ...filter, after: page.at(-1) }, 200);
  }
}
