import type { ComponentChildren, JSX } from 'preact';
import type { Wish } from '../orders/order.ts';
import { describeSubstitution } from './wording.ts';

/* What the last step of the checkout and the order's page both show. */

interface FactProps {
  name: string;
  /** Where it can be changed. */
  href?: string;
  children: ComponentChildren;
}

export function Fact({ name, href, children }: FactProps): JSX.Element {
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>
        <span>{children}</span>
        {href && (
          <a href={href} aria-label={`Change: ${name}`}>
            Change
          </a>
        )}
      </dd>
    </div>
  );
}

interface ReceiptLineProps {
  image: string;
  title: string;
  quantity: string;
  amount: string;
  wish?: Wish;
  children?: ComponentChildren;
}

export function ReceiptLine({ image, title, quantity, amount, wish = {}, children }: ReceiptLineProps): JSX.Element {
  const { substitution, note } = wish;
  return (
    <li>
      <img src={image} alt="" width="44" height="44" loading="lazy" />
      <div>
        <p>{title}</p>
        <p class="muted">{quantity}</p>
        {substitution && substitution.type !== 'best_match' && (
          <p class="muted">If it has run out: {describeSubstitution(substitution)}</p>
        )}
        {note && <p class="muted">Note: {note}</p>}
      </div>
      <p class="amount">{amount}</p>
      {children}
    </li>
  );
}
