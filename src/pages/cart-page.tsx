import type { JSX } from 'preact';
import type { BasketLine } from '../cart/basket.ts';
import { cartPath, type PricedCart } from '../cart/cart-view.ts';
import type { Message } from '../messages.ts';
import { formatMoney } from '../money.ts';
import { totalsOf } from '../pricing/totals.ts';
import { imageUrls, type Shop } from '../shop/shop.ts';
import type { StoreVisit } from '../shop/visit.ts';
import { Notices, Page } from './page.tsx';
import { Totals } from './totals.tsx';
import { forPeople } from './wording.ts';

export function CartPage({ priced }: { priced: PricedCart }): JSX.Element {
  const { cart, visit, basket, messages } = priced;
  const { shop } = visit;
  const isOfLine = ({ path }: Message, index?: number): boolean =>
    path?.startsWith(`$.line_items[${index === undefined ? '' : `${index}]`}`) ?? false;
  return (
    <Page shop={shop} title="Your cart" styles={['cart']}>
      <Destination visit={visit} />
      <Notices messages={messages.filter((message) => message.type !== 'info' && !isOfLine(message)).map(forPeople)} />
      {basket.lines.length === 0 ? (
        <p class="card prose">Your cart is empty. Ask your assistant to add what you need.</p>
      ) : (
        <>
          <ul class="card lines">
            {basket.lines.map((line, index) => (
              <Line
                shop={shop}
                line={line}
                subtotal={basket.bill.lines[index]?.subtotal ?? 0}
                action={`${cartPath(cart)}#${line.id}`}
                messages={messages.filter((message) => isOfLine(message, index))}
              />
            ))}
          </ul>
          <section class="card summary" aria-label="Summary">
            <Totals totals={totalsOf(basket.bill, basket.terms, shop.currency)} currency={shop.currency} />
            {basket.lines.some((line) => line.variant.item.soldBy) && (
              <p class="muted">Weighed goods are charged by their weight when they are picked.</p>
            )}
            <form method="post" action={`${cartPath(cart)}/checkout`}>
              <button type="submit" class="primary">
                Check out
              </button>
            </form>
          </section>
        </>
      )}
    </Page>
  );
}

/** Anyone with the link sees this, so it never shows a saved address. */
function Destination({ visit: { place, store } }: { visit: StoreVisit }): JSX.Element {
  const { street_address, address_locality } = store.address ?? {};
  const target = place.addressId ? ' to your saved address' : place.postalCode ? ` to ${place.postalCode}` : '';
  return place.method === 'pickup' ? (
    <p class="destination">
      <strong>Pickup at {store.name}</strong>
      {[street_address, address_locality].filter(Boolean).join(', ')}
    </p>
  ) : (
    <p class="destination">
      <strong>Delivery{target}</strong>
      {store.pickup && `From ${store.name}`}
    </p>
  );
}

interface LineProps {
  shop: Shop;
  line: BasketLine;
  subtotal: number;
  action: string;
  messages: Message[];
}

function Line({ shop, line, subtotal, action, messages }: LineProps): JSX.Element {
  const { variant, price } = line;
  const money = (amount: number): string => formatMoney(amount, shop.currency);
  const { soldBy } = variant.item;
  return (
    <li id={line.id}>
      <img src={imageUrls(shop, variant)[0]} alt="" width="64" height="64" loading="lazy" />
      <div class="about">
        <h2>{variant.title}</h2>
        <p class="muted">
          {price.listAmount !== undefined && <s>{money(price.listAmount)}</s>} {money(price.amount)}
          {variant.quantityUnit ? ` / ${soldBy}` : ' each'}
          {soldBy && !variant.quantityUnit && ` at ${money(price.rate)} / ${soldBy}`}{' '}
          {price.reason && <span class="tag">{price.reason === 'sale' ? 'Sale' : 'Member price'}</span>}
        </p>
      </div>
      <p class="amount">{money(subtotal)}</p>
      <Quantity line={line} action={action} />
      <Notices messages={messages} />
    </li>
  );
}

/** Each button sends the quantity that it leads to, so pressing one twice before the page loads does no harm. */
function Quantity({ line: { id, variant, quantity }, action }: Pick<LineProps, 'line' | 'action'>): JSX.Element {
  const step = variant.quantityUnit?.increment ?? 1;
  const inUnits = (steps: number): number => steps / variant.stepsPerUnit;
  return (
    <form class="quantity" method="post" action={action}>
      <input type="hidden" name="line" value={id} />
      {/* Enter in the field presses the first button, which must therefore be this one. */}
      <button type="submit" class="quiet update" aria-label={`Update ${variant.title}`}>
        Update
      </button>
      <span class="stepper">
        <button
          type="submit"
          name="to"
          value={inUnits(quantity - step)}
          aria-label={`Less ${variant.title}`}
          formnovalidate
        >
          −
        </button>
        <input
          type="number"
          name="quantity"
          value={inUnits(quantity)}
          min="0"
          step={inUnits(step)}
          inputmode={variant.quantityUnit ? 'decimal' : 'numeric'}
          aria-label={`Quantity of ${variant.title}`}
          required
        />
        {variant.quantityUnit && <span class="unit">{variant.quantityUnit.display_text}</span>}
        <button
          type="submit"
          name="to"
          value={inUnits(quantity + step)}
          aria-label={`More ${variant.title}`}
          formnovalidate
        >
          +
        </button>
      </span>
      <button
        type="submit"
        class="quiet remove"
        name="to"
        value="0"
        aria-label={`Remove ${variant.title}`}
        formnovalidate
      >
        Remove
      </button>
    </form>
  );
}
