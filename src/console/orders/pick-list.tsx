import type { JSX } from 'preact';
import type { StaffLine, StaffOrder } from '../../orders/staff-view.ts';
import { Form, Input, Submit } from '../ui/form.tsx';
import { Badge, Card, LinkButton, Titled } from '../ui/parts.tsx';
import { amountText, byAisle, orderLink, pickedText, substituteOf, wishText } from './shared.tsx';

export function isBeingPicked({ status }: StaffOrder): boolean {
  return status === 'placed' || status === 'picking';
}

function Result({ order, line }: { order: StaffOrder; line: StaffLine }): JSX.Element {
  const { picked, quantity, item } = line;
  const substitute = substituteOf(order, line);
  // Loose goods never weigh exactly what was asked.
  const isShort = picked && picked.quantity < (item.quantity_unit ? quantity / 2 : quantity);
  const refunded = [line, substitute].flatMap((each) =>
    each?.refunded_quantity ? amountText(each, each.refunded_quantity) : [],
  );
  return (
    <div class="row">
      {picked && !isShort && <Badge tone="good">Picked {pickedText(line)}</Badge>}
      {isShort && <Badge tone="bad">{picked.quantity === 0 ? 'None found' : `Only ${pickedText(line)}`}</Badge>}
      {substitute && (
        <Badge tone="warn">
          Instead: {pickedText(substitute)} × {substitute.item.title}
        </Badge>
      )}
      {refunded.length > 0 && <Badge>Refunded {refunded.join(' and ')}</Badge>}
    </div>
  );
}

function PickLine({ order, line }: { order: StaffOrder; line: StaffLine }): JSX.Element {
  const { id, item, quantity, picked, weight_unit, estimated_weight, note, gtin, minimum_age, substitution } = line;
  const isOpen = isBeingPicked(order);
  const details = [
    weight_unit && !item.quantity_unit && `About ${estimated_weight} ${weight_unit}`,
    gtin,
    minimum_age && `Age ${minimum_age}+`,
    substitution && substitution.type !== 'best_match' && wishText(line),
  ];
  const change = (
    <LinkButton href={`${orderLink(order)}/lines/${encodeURIComponent(id)}`} look={picked && 'small'}>
      {picked ? 'Change' : 'Short'}
    </LinkButton>
  );
  return (
    <li id={id} class="pick">
      <span class={quantity === 1 ? 'count' : 'count several'}>{amountText(line, quantity)}</span>
      <Titled title={item.title} image={item.image_url}>
        {details.filter(Boolean).join(' · ')}
        {note && <q class="fix">{note}</q>}
      </Titled>
      {isOpen && !picked ? (
        <Form action="pick" subject={id} class="controls">
          {weight_unit && (
            <Input
              name="weight"
              label={`Weight of ${item.title} in ${weight_unit}`}
              type="number"
              placeholder={`Weight, ${weight_unit}`}
              required
            />
          )}
          <Submit icon="check">Picked</Submit>
          {change}
        </Form>
      ) : (
        picked && (
          <div class="controls">
            <Result order={order} line={line} />
            {isOpen && change}
          </div>
        )
      )}
    </li>
  );
}

export function PickList({ order }: { order: StaffOrder }): JSX.Element {
  return (
    <>
      {byAisle(order).map(([aisle, lines]) => (
        <Card title={aisle}>
          <ul class="lines">
            {lines.map((line) => (
              <PickLine order={order} line={line} />
            ))}
          </ul>
        </Card>
      ))}
    </>
  );
}
