import type { JSX } from 'preact';
import type { Exchange, Trial } from '../../agent/trial.ts';
import type { LineView } from '../../cart/cart-view.ts';
import { formatMoney } from '../../money.ts';
import { Totals } from '../../pages/totals.tsx';
import type { Total } from '../../pricing/totals.ts';
import { Card, LinkButton, Notice, Titled } from '../ui/parts.tsx';
import { milliseconds } from '../ui/words.ts';

const TONES = { error: 'bad', warning: 'warn', info: 'info' } as const;

type Found = { products?: { variants: { id: string; title: string }[] }[] };

const hitsOf = ({ reply }: Exchange): { id: string; title: string }[] =>
  (reply as Found).products?.flatMap(({ variants }) => variants.slice(0, 1)) ?? [];

function Line({ line, currency, exchanges }: { line: LineView; currency: string; exchanges: Exchange[] }): JSX.Element {
  const { item, quantity, totals } = line;
  const unit = item.quantity_unit;
  const asked = exchanges.filter((exchange) => hitsOf(exchange)[0]?.id === item.id).map(({ request }) => request.query);
  return (
    <li>
      <Titled title={item.title} image={item.image_url}>
        for “{asked.join('” and “')}”
      </Titled>
      <span class="amount">
        <strong>{formatMoney(totals.at(-1)?.amount ?? 0, currency)}</strong>
        <small class="muted">
          {unit ? `${quantity / 10 ** unit.scale} ${unit.display_text}` : quantity} ×{' '}
          {formatMoney(item.price, currency)}
        </small>
      </span>
    </li>
  );
}

function Json({ title, value }: { title: string; value: object }): JSX.Element {
  return (
    <div>
      <h3>{title}</h3>
      <pre tabindex={0}>{JSON.stringify(value, null, 2)}</pre>
    </div>
  );
}

function Conversation({ exchanges }: { exchanges: Exchange[] }): JSX.Element {
  return (
    <Card title="What was said" lead="Each call, with its request and its reply.">
      <div class="exchanges">
        {exchanges.map((exchange) => {
          const others = hitsOf(exchange).slice(1, 5);
          return (
            <details>
              <summary>
                <code>{exchange.operation}</code>
                <span>{exchange.request.query}</span>
                <small class="muted">{milliseconds(exchange.ms)}</small>
              </summary>
              {others.length > 0 && <p class="muted">Next best: {others.map(({ title }) => title).join(' · ')}</p>}
              <Json title="Request" value={exchange.request} />
              <Json title="Reply" value={exchange.reply} />
            </details>
          );
        })}
      </div>
    </Card>
  );
}

export function TrialResult({ trial }: { trial: Trial }): JSX.Element {
  const { cart, destination, notSold, messages, exchanges } = trial;
  const open = cart?.continue_url && (
    <LinkButton href={cart.continue_url} icon="shopping-cart">
      Open as the shopper
    </LinkButton>
  );
  return (
    <>
      <Card title="The cart" lead={destination} tools={open}>
        {notSold.length > 0 && <Notice tone="warn">Nothing was found for “{notSold.join('”, “')}”.</Notice>}
        {messages.map(({ type, content }) => (
          <Notice tone={TONES[type]}>{content}</Notice>
        ))}
        {cart && (
          <>
            <ul class="lines">
              {(cart.line_items as LineView[]).map((line) => (
                <Line line={line} currency={cart.currency} exchanges={exchanges} />
              ))}
            </ul>
            <Totals totals={cart.totals as Total[]} currency={cart.currency} />
          </>
        )}
      </Card>
      <Conversation exchanges={exchanges} />
    </>
  );
}
