import type { JSX } from 'preact';
import type { Activity } from '../../activity/reports.ts';
import { counted } from '../../importing/report.ts';
import type { OrderStatus } from '../../orders/order.ts';
import { isLoopbackHost } from '../../outbound.ts';
import { MCP_PATH } from '../../protocol/discovery.ts';
import { PROFILE_PATH } from '../../ucp.ts';
import type { Desk, Screen } from '../desk.ts';
import { type OrderPage, TO_DO } from '../orders/list.tsx';
import { buyerName, methodAndSlot, ORDERS_PATH, orderLink, StatusBadge } from '../orders/shared.tsx';
import { ActivityCharts } from '../ui/chart.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Copyable, Empty, Facts, LinkButton, Notice, Titled } from '../ui/parts.tsx';
import { Checklist, stepsOf } from './checklist.tsx';

function NextOrders({ orders }: Pick<OrderPage, 'orders'>): JSX.Element {
  return (
    <Card
      title="Next orders"
      tools={
        <LinkButton href={ORDERS_PATH} look="small">
          See all
        </LinkButton>
      }
    >
      {orders.length === 0 && <Empty icon="shopping-basket" title="Nothing to pick" />}
      <ul class="lines">
        {orders.map((order) => (
          <li>
            <Titled title={`${order.label} · ${buyerName(order)}`} href={orderLink(order)}>
              {methodAndSlot(order)}
            </Titled>
            <StatusBadge order={order} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

async function warningsOf(desk: Desk): Promise<JSX.Element> {
  const { stores, settings } = desk.shop;
  const paused = stores.all.filter(({ id }) => settings.stores[id]?.paused).length;
  const { webhooks } = await desk.call<{ webhooks: unknown[] }>('list_webhooks', {
    query: { status: 'failed', limit: 1 },
  });
  const { feeds } = await desk.call<{ feeds: { error?: string }[] }>('list_feeds');
  const warnings = [
    [paused > 0, `${counted(paused, 'store')} paused.`, '/admin/stores'],
    [webhooks.length > 0, 'Some order updates could not be delivered.', '/admin/agents?view=webhooks'],
    [
      feeds.some(({ error }) => error),
      'A scheduled feed did not load, so prices or stock may be old.',
      '/admin/import/feeds',
    ],
  ] as const;
  return (
    <>
      {warnings.map(
        ([applies, text, href]) =>
          applies && (
            <Notice tone="warn">
              {text} <a href={href}>Have a look</a>
            </Notice>
          ),
      )}
    </>
  );
}

function Addresses({ url }: { url: string }): JSX.Element {
  const addresses = { 'UCP profile': url + PROFILE_PATH, MCP: url + MCP_PATH };
  return (
    <Card title="Where agents find you">
      <Facts
        facts={Object.fromEntries(
          Object.entries(addresses).map(([name, text]) => [name, <Copyable label={name} text={text} />]),
        )}
      />
      {isLoopbackHost(new URL(url).hostname) && (
        <p class="muted">
          Only this computer can reach these. To open to the world, serve the shop with <code>--public-url</code>.
        </p>
      )}
      <LinkButton href="/admin/readiness" icon="stethoscope">
        Check readiness
      </LinkButton>
    </Card>
  );
}

/** One status, by slot, is what the index holds. Asked any other way, SQLite sorts every such order to give one. */
async function hasOrder(desk: Desk, status?: OrderStatus): Promise<boolean> {
  const query = { status, sort: 'slot', limit: 1 };
  return (await desk.call<OrderPage>('list_orders', { query })).orders.length > 0;
}

export const HOME_SCREEN: Screen = {
  path: '/admin',
  openTo: 'staff',
  async show(desk) {
    const { member, shop } = desk;
    if (member?.role !== 'owner') return { to: ORDERS_PATH };
    const { orders } = await desk.call<OrderPage>('list_orders', { query: { ...TO_DO, limit: 6 } });
    const activity = await desk.call<Activity>('get_activity', { query: { days: 14 } });
    const steps = stepsOf(shop, await hasOrder(desk));
    const isSetUp = steps.every(({ isDone, isOptional }) => isDone || isOptional);
    const isTrading = (await hasOrder(desk, 'handed_over')) || (await hasOrder(desk, 'delivered'));
    // A test order must not hide that the tax is still to be set.
    const hasStepsLeft = !isSetUp || (!isTrading && steps.some(({ isDone }) => !isDone));
    const lead = isSetUp ? 'Your shop in the last two weeks.' : 'A few steps, and agents can shop with you.';
    return (
      <Page title={`Hello, ${member.name.split(' ')[0]}`} lead={lead}>
        {await warningsOf(desk)}
        {isSetUp && <ActivityCharts activity={activity} />}
        <div class="columns">
          <div class="stack">
            {isSetUp && <NextOrders orders={orders} />}
            {hasStepsLeft && <Checklist steps={steps} />}
          </div>
          <Addresses url={shop.url} />
        </div>
      </Page>
    );
  },
};
