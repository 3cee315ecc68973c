import type { JSX } from 'preact';
import { formatMoney } from '../money.ts';
import type { Total } from '../pricing/totals.ts';

export function Totals({ totals, currency }: { totals: Total[]; currency: string }): JSX.Element {
  const shown = totals.filter(({ type }) => type !== 'subtotal' || totals.length > 2);
  return (
    <dl class="totals">
      {shown.flatMap((total) =>
        (total.lines ?? [total]).map(({ display_text, amount }) => (
          <div class={total.type === 'total' ? 'total' : undefined}>
            <dt>{display_text}</dt>
            <dd>{formatMoney(amount, currency)}</dd>
          </div>
        )),
      )}
    </dl>
  );
}
