import { UserError } from '../../errors.ts';
import { formatMoney, toMinorUnits } from '../../money.ts';
import type { StaffLine } from '../../orders/staff-view.ts';
import { randomSecret } from '../../secrets.ts';
import type { Screen } from '../desk.ts';
import { Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Titled } from '../ui/parts.tsx';
import { changeOrder, readOrder } from './access.ts';
import { amountText, ORDERS_PATH, orderLink, stepsPerUnit } from './shared.tsx';

const keptOf = ({ picked, refunded_quantity = 0 }: StaffLine): number => (picked?.quantity ?? 0) - refunded_quantity;

export const REFUND_SCREEN: Screen = {
  path: `${ORDERS_PATH}/:id/refund`,
  openTo: 'staff',
  async show(desk) {
    const order = await readOrder(desk);
    const { lines, refundable, currency, label } = order;
    return (
      <Page
        title="Refund"
        lead={`Up to ${formatMoney(refundable, currency)}.`}
        back={[orderLink(order), `Order ${label}`]}
        isNarrow
      >
        {/* The subject is the refund's id, so a form that is sent twice refunds once. */}
        <Form action="refund" subject={desk.form.text('subject') ?? randomSecret()}>
          <Card title="How many of each" lead="They are refunded at what they cost, with their tax.">
            <ul class="lines">
              {lines
                .filter((line) => keptOf(line) > 0)
                .map((line) => (
                  <li class="refund">
                    <Titled title={line.item.title} image={line.item.image_url}>
                      Up to {amountText(line, keptOf(line))}
                    </Titled>
                    <Input name={`line:${line.id}`} label={line.item.title} type="number" placeholder="0" />
                  </li>
                ))}
            </ul>
          </Card>
          <Card>
            <div class="fields">
              <Input name="amount" label={`Or this amount (${currency})`} type="number" />
              <Input name="reason" label="Reason" hint="The shopper sees it." />
            </div>
          </Card>
          <Submit>Refund</Submit>
        </Form>
      </Page>
    );
  },
  actions: {
    async refund(desk) {
      const { form } = desk;
      const order = await changeOrder(desk, 'refund_order', ({ lines, currency }) => {
        const returned = lines
          .map((line) => ({ id: line.id, quantity: (form.number(`line:${line.id}`) ?? 0) * stepsPerUnit(line) }))
          // Rounds away only the error of the multiplication: half of a piece is still refused.
          .map(({ id, quantity }) => ({ id, quantity: Number(quantity.toFixed(6)) }))
          .filter(({ quantity }) => quantity !== 0);
        const amount = form.number('amount');
        if (returned.length === 0 && !amount) throw new UserError('Enter how many of an item to refund, or an amount.');
        return {
          id: form.raw('subject'),
          lines: returned.length > 0 ? returned : undefined,
          amount: amount ? toMinorUnits(amount, currency) : undefined,
          reason: form.text('reason'),
        };
      });
      return {
        to: orderLink(order),
        notice: `Refunded. The order now comes to ${formatMoney(order.amount, order.currency)}.`,
      };
    },
  },
};
