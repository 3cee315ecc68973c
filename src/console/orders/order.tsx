import type { JSX } from 'preact';
import { counted } from '../../importing/report.ts';
import { formatMoney } from '../../money.ts';
import type { StaffOrder } from '../../orders/staff-view.ts';
import { Totals } from '../../pages/totals.tsx';
import { GUEST_PROFILE_PATH } from '../../protocol/discovery.ts';
import { type Screen, useDesk } from '../desk.ts';
import { ActionButton, Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Facts, LinkButton, Notice, Titled } from '../ui/parts.tsx';
import { dayName, localTime } from '../ui/words.ts';
import { changeOrder, readOrder } from './access.ts';
import { isBeingPicked, PickList } from './pick-list.tsx';
import {
  addressText,
  buyerName,
  methodAndSlot,
  minimumAgeOf,
  ORDERS_PATH,
  orderLink,
  StatusBadge,
  statusName,
} from './shared.tsx';

type Props = { order: StaffOrder };

const PAYMENTS: Record<StaffOrder['payment']['status'], string> = {
  due: 'not paid yet',
  paid: 'paid',
  authorised: 'authorised',
  captured: 'charged',
  voided: 'nothing charged',
};

function NextStep({ order }: Props): JSX.Element | null {
  const { status, next_statuses, lines, payment, amount, currency } = order;
  if (isBeingPicked(order)) {
    const ordered = lines.filter((line) => !line.substitute_for);
    const left = ordered.filter(({ picked }) => !picked).length;
    const question = `${counted(left, 'item')} not marked will be charged as ordered. Is the order ready?`;
    return (
      <div class="card next-step">
        <label>
          {ordered.length - left} of {ordered.length} done
          <progress value={ordered.length - left} max={ordered.length} />
        </label>
        <ActionButton
          action="status"
          subject="ready"
          look={left > 0 ? 'plain' : 'primary'}
          confirm={left > 0 ? question : undefined}
        >
          Order is ready
        </ActionButton>
      </div>
    );
  }
  if (status !== 'ready') return null;
  const age = minimumAgeOf(order);
  return (
    <div class="card next-step">
      <Titled title={payment.status === 'due' ? `Collect ${formatMoney(amount, currency)}` : 'Nothing to collect'}>
        {age > 0 && `Check ID: ${age} or older`}
      </Titled>
      <ActionButton action="status" subject={next_statuses[0]} look="primary" icon="check">
        {order.method === 'pickup' ? 'Handed over' : 'Delivered'}
      </ActionButton>
    </div>
  );
}

function Alerts({ order: { needs_accepting, notes, payment } }: Props): JSX.Element {
  return (
    <>
      {payment.error && (
        <Notice tone="bad">
          {payment.status !== 'due' && 'The payment processor refused, and is being asked again: '}
          {payment.error}
        </Notice>
      )}
      {needs_accepting && (
        <Notice tone="warn">
          <div class="row">
            This buyer is not verified and has not paid. Picking accepts the order too.
            <ActionButton action="accept">Accept</ActionButton>
          </div>
        </Notice>
      )}
      {notes && <Notice tone="info">From the shopper: {notes}</Notice>}
    </>
  );
}

export function Money({ order: { totals, adjustments, amount, currency } }: Props): JSX.Element {
  const changes = adjustments.map(({ description, totals: [total] }) => ({
    type: 'fee',
    display_text: description,
    amount: total.amount,
  }));
  const asPlaced = totals.map((total) => (total.type === 'total' ? { ...total, display_text: 'As ordered' } : total));
  const all = [...asPlaced, ...changes, { type: 'total', display_text: 'Total', amount }] as typeof totals;
  return <Totals totals={changes.length > 0 ? all : totals} currency={currency} />;
}

function Details({ order }: Props): JSX.Element {
  const { shop } = useDesk();
  const { buyer, payment, store, platform, history, refundable, next_statuses } = order;
  const phone = buyer.phone_number ?? order.address?.phone_number;
  const refund = refundable > 0 && (
    <LinkButton href={`${orderLink(order)}/refund`} look="small" icon="undo-2">
      Refund
    </LinkButton>
  );
  return (
    <div class="stack">
      <Card title={buyerName(order)}>
        <Facts
          facts={{
            Phone: phone && <a href={`tel:${phone}`}>{phone}</a>,
            'E-mail': buyer.email,
            'Deliver to': addressText(order),
            Store: store.name,
            Agent: platform && (platform === shop.url + GUEST_PROFILE_PATH ? 'Guest' : URL.parse(platform)?.host),
          }}
        />
      </Card>
      <Card title="Payment" lead={`${payment.title}: ${PAYMENTS[payment.status]}`} tools={refund}>
        <Money order={order} />
      </Card>
      <Card title="History">
        {[{ status: 'placed' as const, at: order.placed_at, actor: buyerName(order) }, ...history].map(
          ({ status, at, actor }) => {
            const time = localTime(at, store.time_zone);
            return (
              <Titled title={statusName(status)}>
                {dayName(time)} {time.toFormat('HH:mm')} · {actor}
              </Titled>
            );
          },
        )}
        {next_statuses.includes('canceled') && (
          <details>
            <summary>Cancel this order</summary>
            <Form action="status" subject="canceled" confirm="Cancel the order? That cannot be undone.">
              <Input name="reason" label="Reason" hint="The shopper sees it, and gets back what they paid." />
              <Submit look="danger">Cancel the order</Submit>
            </Form>
          </details>
        )}
      </Card>
    </div>
  );
}

export const ORDER_SCREEN: Screen = {
  path: `${ORDERS_PATH}/:id`,
  openTo: 'staff',
  async show(desk) {
    const order = await readOrder(desk);
    const lead = (
      <>
        <StatusBadge order={order} /> <span class="inline">{methodAndSlot(order)}</span>
      </>
    );
    const slip = (
      <LinkButton href={`${orderLink(order)}/slip`} icon="printer">
        Slip
      </LinkButton>
    );
    return (
      <Page title={`Order ${order.label}`} lead={lead} back={[ORDERS_PATH, 'Orders']} tools={slip}>
        <Alerts order={order} />
        <div class="columns">
          <div class="stack">
            <PickList order={order} />
            <NextStep order={order} />
          </div>
          <Details order={order} />
        </div>
      </Page>
    );
  },
  actions: {
    async pick(desk) {
      const line = { id: desk.form.raw('subject'), weight: desk.form.number('weight') };
      const order = await changeOrder(desk, 'pick_order', () => ({ lines: [line] }));
      return { to: `${orderLink(order)}#${line.id}` };
    },
    async accept(desk) {
      await changeOrder(desk, 'accept_order', () => ({}));
      return { notice: 'The order is accepted.' };
    },
    async status(desk) {
      const body = { status: desk.form.raw('subject'), reason: desk.form.text('reason') };
      const { label, status } = await changeOrder(desk, 'set_order_status', () => body);
      return { notice: `Order ${label} is ${statusName(status).toLowerCase()}.` };
    },
  },
};
