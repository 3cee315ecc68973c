import type { JSX } from 'preact';
import type { Download } from '../../admin/route.ts';
import { counted } from '../../importing/report.ts';
import { formatMoney } from '../../money.ts';
import type { OrderSummary } from '../../orders/staff-view.ts';
import { type StaffMember, worksAt } from '../../staff/members.ts';
import { linkTo, type Screen, useDesk } from '../desk.ts';
import { Filters, Input, type Options, Select } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, LinkButton, Pager, Tabs, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, moment, storeOptions } from '../ui/words.ts';
import { buyerName, methodAndSlot, ORDERS_PATH, orderLink, StatusBadge, slotName } from './shared.tsx';

export type OrderPage = { orders: OrderSummary[]; has_more: boolean };

export const TO_DO = { status: ['placed', 'picking', 'ready'], sort: 'slot' };

const EXPORT_PATH = '/admin/download/orders';

function OrderCard({ order, showsStore }: { order: OrderSummary; showsStore: boolean }): JSX.Element {
  const isLate = order.status !== 'ready' && Date.parse(order.slot.start) < Date.now();
  return (
    <a class="card order-card" href={orderLink(order)}>
      <span class="tile">
        <Icon name={order.method === 'pickup' ? 'shopping-bag' : 'truck'} />
      </span>
      <Titled title={`${order.label} · ${buyerName(order)}`}>
        {inWords(order.method)} · {counted(order.line_count, 'item')} · {formatMoney(order.amount, order.currency)}
        {showsStore && <span class="muted">{order.store.name}</span>}
      </Titled>
      <span class="badges">
        <StatusBadge order={order} />
        {isLate && <Badge tone="bad">Late</Badge>}
      </span>
    </a>
  );
}

function BySlot({ orders, showsStore }: { orders: OrderSummary[]; showsStore: boolean }): JSX.Element {
  const slots = new Map<string, OrderSummary[]>();
  for (const order of orders) {
    const name = slotName(order);
    slots.set(name, [...(slots.get(name) ?? []), order]);
  }
  return (
    <>
      {[...slots].map(([name, inSlot]) => (
        <section class="slot">
          <h2>
            {name} <span class="muted">{counted(inSlot.length, 'order')}</span>
          </h2>
          <div class="order-cards">
            {inSlot.map((order) => (
              <OrderCard order={order} showsStore={showsStore} />
            ))}
          </div>
        </section>
      ))}
    </>
  );
}

function OrderTable({ orders }: { orders: OrderSummary[] }): JSX.Element {
  const { shop, query } = useDesk();
  return (
    <Table
      rows={orders}
      columns={[
        [
          'Order',
          (order) => (
            <Titled title={`${order.label} · ${buyerName(order)}`} href={orderLink(order)}>
              {methodAndSlot(order)}
            </Titled>
          ),
        ],
        ['Status', (order) => <StatusBadge order={order} />],
        ['Placed', ({ placed_at }) => moment(shop, placed_at), 'number'],
        ['Amount', ({ amount, currency }) => formatMoney(amount, currency), 'number'],
      ]}
      empty={<Empty icon="shopping-basket" title={query.label ? 'No order has that number' : 'No orders yet'} />}
    />
  );
}

const list: Screen = {
  path: ORDERS_PATH,
  openTo: 'staff',
  async show(desk) {
    const member = desk.member as StaffMember;
    const { view, label, store, after } = desk.query;
    const isHistory = view === 'all';
    const chosen = store && worksAt(member, store) ? store : undefined;
    const store_id = chosen ?? (member.role === 'owner' ? undefined : member.stores);
    const query = { store_id, after, ...(isHistory ? { label, limit: 50 } : TO_DO) };
    const { orders, has_more } = await desk.call<OrderPage>('list_orders', { query });
    const own = storeOptions(desk.shop).filter(([id]) => worksAt(member, id));
    const stores: Options = [['', member.role === 'owner' ? 'All stores' : 'All my stores'], ...own];
    const download = member.role === 'owner' && isHistory && (
      <LinkButton href={linkTo(EXPORT_PATH, { store: chosen })} icon="download">
        Download
      </LinkButton>
    );
    return (
      <Page title="Orders" tools={download}>
        <Tabs name="view" tabs={{ open: 'To do', all: 'All orders' }} isMain />
        {(isHistory || own.length > 1) && (
          <Filters button={isHistory ? 'Find' : 'Show'}>
            {isHistory && <input type="hidden" name="view" value="all" />}
            {isHistory && (
              <Input name="label" label="Order number" placeholder="Order number" type="search" value={label} />
            )}
            {own.length > 1 && <Select name="store" label="Store" options={stores} value={chosen} />}
          </Filters>
        )}
        <div class="stack" data-live>
          {isHistory ? (
            <Card>
              <OrderTable orders={orders} />
            </Card>
          ) : orders.length > 0 ? (
            <BySlot orders={orders} showsStore={!chosen && own.length > 1} />
          ) : (
            <Card>
              <Empty icon="shopping-basket" title="Nothing to pick">
                New orders appear here by themselves, the earliest slot first.
              </Empty>
            </Card>
          )}
          <Pager next={has_more ? orders.at(-1)?.id : undefined} />
        </div>
      </Page>
    );
  },
};

const download: Screen = {
  path: EXPORT_PATH,
  show: (desk) => desk.call<Download>('export_orders', { query: { store_id: desk.query.store } }),
};

export const ORDER_LIST_SCREENS: Screen[] = [list, download];
