import type { Screen } from '../desk.ts';
import { Icon } from '../ui/icon.tsx';
import { Document } from '../ui/page.tsx';
import { Facts, LinkButton, Titled } from '../ui/parts.tsx';
import { readOrder } from './access.ts';
import { Money } from './order.tsx';
import {
  addressText,
  amountText,
  buyerName,
  byAisle,
  methodAndSlot,
  minimumAgeOf,
  ORDERS_PATH,
  orderLink,
  pickedText,
  substituteOf,
  wishText,
} from './shared.tsx';

/** To pick from before the order is ready, and to go in the bag afterwards. */
export const SLIP_SCREEN: Screen = {
  path: `${ORDERS_PATH}/:id/slip`,
  openTo: 'staff',
  async show(desk) {
    const order = await readOrder(desk);
    const age = minimumAgeOf(order);
    return (
      <Document title={`Slip ${order.label}`}>
        <main class="slip stack">
          <div class="row unprinted">
            <LinkButton href={orderLink(order)} icon="chevron-left">
              Back
            </LinkButton>
            <button type="button" class="button primary" data-print>
              <Icon name="printer" />
              Print
            </button>
          </div>
          <article class="card stack">
            <div>
              <p>{order.store.name}</p>
              <h1>{order.label}</h1>
              <strong>{methodAndSlot(order, 'ccc d LLL yyyy')}</strong>
            </div>
            <Facts
              facts={{
                For: [buyerName(order), order.buyer.phone_number].filter(Boolean).join(' · '),
                'Deliver to': addressText(order),
                Note: order.notes,
                'Check ID': age > 0 && `${age} or older`,
                Payment: order.payment.status === 'due' ? 'To be collected' : order.payment.title,
              }}
            />
            {byAisle(order).map(([aisle, lines]) => (
              <section>
                <h2>{aisle}</h2>
                <ul class="lines">
                  {lines.map((line) => {
                    const substitute = substituteOf(order, line);
                    const outcome = substitute && `Instead: ${pickedText(substitute)} × ${substitute.item.title}`;
                    return (
                      <li>
                        <Titled title={`${amountText(line, line.quantity)} × ${line.item.title}`}>
                          {[line.picked ? outcome : wishText(line), line.note].filter(Boolean).join(' · ')}
                        </Titled>
                        {line.picked ? <span class="amount">{pickedText(line)}</span> : <span class="tick-box" />}
                      </li>
                    );
                  })}
                </ul>
              </section>
            ))}
            <Money order={order} />
          </article>
        </main>
      </Document>
    );
  },
};
