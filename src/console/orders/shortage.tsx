import type { JSX } from 'preact';
import type { ItemView } from '../../cart/cart-view.ts';
import { NoSuchThing } from '../../errors.ts';
import { formatMoney } from '../../money.ts';
import type { StaffLine, StaffOrder } from '../../orders/staff-view.ts';
import type { Desk, Screen } from '../desk.ts';
import { Filters, Form, Input, Radios, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Notice, Titled } from '../ui/parts.tsx';
import { changeOrder, readOrder } from './access.ts';
import { amountText, ORDERS_PATH, orderLink, stepsPerUnit, substituteOf, wishText } from './shared.tsx';

function lineIn({ lines }: StaffOrder, { params }: Desk): StaffLine {
  const line = lines.find(({ id, substitute_for }) => id === params.line && !substitute_for);
  if (!line) throw new NoSuchThing('This order has no such line.');
  return line;
}

/** What the shopper allows and the store has, after the substitute that is already chosen. */
async function candidatesFor(desk: Desk, order: StaffOrder, line: StaffLine): Promise<ItemView[]> {
  const call = { params: { id: order.id, line_id: line.id }, query: { query: desk.query.q } };
  const { substitutes } = await desk.call<{ substitutes: ItemView[] }>('list_substitutes', call);
  const chosen = substituteOf(order, line)?.item;
  return chosen ? [chosen, ...substitutes.filter(({ id }) => id !== chosen.id)] : substitutes;
}

function Substitutes({
  order,
  line,
  candidates,
}: {
  order: StaffOrder;
  line: StaffLine;
  candidates: ItemView[];
}): JSX.Element {
  const chosen = substituteOf(order, line);
  const options = candidates.map(({ id, title, image_url, price, quantity_unit }): [string, JSX.Element] => [
    id,
    <Titled title={title} image={image_url}>
      {formatMoney(price, order.currency)} {quantity_unit && `/ ${quantity_unit.display_text}`}
    </Titled>,
  ]);
  const unit = candidates.find(({ unit_price }) => unit_price)?.unit_price?.reference.display_text;
  const pieces = chosen && !chosen.item.quantity_unit ? chosen.picked?.quantity : undefined;
  return (
    <Card>
      <Radios
        name="item_id"
        label="Substitute"
        options={[['', <strong>None</strong>], ...options]}
        value={chosen?.item.id ?? ''}
      />
      <div class="fields">
        <Input
          name="substitute_quantity"
          label="How many of it"
          type="number"
          placeholder="As many as are missing"
          value={pieces}
        />
        {unit && (
          <Input
            name="substitute_weight"
            label={`Its weight in ${unit}, if it is weighed`}
            type="number"
            value={chosen?.picked?.weight}
          />
        )}
      </div>
    </Card>
  );
}

export const SHORTAGE_SCREEN: Screen = {
  path: `${ORDERS_PATH}/:id/lines/:line`,
  openTo: 'staff',
  async show(desk) {
    const order = await readOrder(desk);
    const line = lineIn(order, desk);
    const { item, quantity, picked, weight_unit, substitution, note } = line;
    const candidates = await candidatesFor(desk, order, line);
    const isLoose = Boolean(item.quantity_unit);
    const isFreeChoice = (substitution?.type ?? 'best_match') === 'best_match';
    return (
      <Page
        title={item.title}
        lead={`Ordered: ${amountText(line, quantity)}`}
        back={[orderLink(order), `Order ${order.label}`]}
        isNarrow
      >
        <Notice tone={isFreeChoice ? 'info' : 'warn'}>
          {wishText(line)}. {note && <q>{note}</q>}
        </Notice>
        {isFreeChoice && (
          <Filters>
            <Input
              name="q"
              label="Find another substitute"
              placeholder="Find a substitute"
              type="search"
              value={desk.query.q}
            />
          </Filters>
        )}
        {desk.query.q && candidates.length === 0 && (
          <Notice tone="warn">Nothing by that name is in stock here and allowed in this order.</Notice>
        )}
        <Form action="save">
          <Card>
            <div class="fields">
              <Input
                name="quantity"
                label={isLoose ? `How much you found, in ${weight_unit}` : 'How many you found'}
                type="number"
                value={(picked?.quantity ?? 0) / stepsPerUnit(line)}
                required
              />
              {weight_unit && !isLoose && (
                <Input name="weight" label={`Their weight in ${weight_unit}`} type="number" value={picked?.weight} />
              )}
            </div>
          </Card>
          {candidates.length > 0 && <Substitutes order={order} line={line} candidates={candidates} />}
          <Submit>Save</Submit>
        </Form>
      </Page>
    );
  },
  actions: {
    async save(desk) {
      const { form, params } = desk;
      const item_id = form.text('item_id');
      const substitute = item_id && {
        item_id,
        quantity: form.number('substitute_quantity'),
        weight: form.number('substitute_weight'),
      };
      const order = await changeOrder(desk, 'pick_order', (before) => {
        const found = form.number('quantity') ?? 0;
        const isLoose = lineIn(before, desk).item.quantity_unit;
        const amount = isLoose
          ? { weight: found }
          : { quantity: found, weight: found > 0 ? form.number('weight') : undefined };
        return { lines: [{ id: params.line, ...amount, substitute }] };
      });
      return { to: `${orderLink(order)}#${params.line}` };
    },
  },
};
