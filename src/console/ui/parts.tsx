import type { ComponentChildren, JSX } from 'preact';
import { useDesk } from '../desk.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

interface Parent {
  children?: ComponentChildren;
}

const TONE_ICONS = {
  good: 'circle-check',
  warn: 'triangle-alert',
  bad: 'circle-alert',
  info: 'info',
  plain: 'info',
} as const;

export function Notice({ tone, children }: Parent & { tone: Tone }): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={TONE_ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}

export function Badge({ tone = 'plain', children }: Parent & { tone?: Tone }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface CardProps extends Parent {
  title?: string;
  lead?: ComponentChildren;
  tools?: ComponentChildren;
}

export function Card({ title, lead, tools, children }: CardProps): JSX.Element {
  return (
    <section class="card stack">
      {title && (
        <div class="card-head">
          <div>
            <h2>{title}</h2>
            {lead && <p class="muted">{lead}</p>}
          </div>
          {tools && <div class="row">{tools}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }): JSX.Element {
  return (
    <div class="empty">
      <span class="tile">
        <Icon name={icon} />
      </span>
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

export function Stat({ name, value }: { name: string; value: number }): JSX.Element {
  return (
    <div class="card stat">
      <span class="muted">{name}</span>
      <strong>{value.toLocaleString('en')}</strong>
    </div>
  );
}

export type Look = 'primary' | 'plain' | 'quiet' | 'danger' | 'small';

export function LinkButton(props: Parent & { href: string; icon?: IconName; look?: Look }): JSX.Element {
  return (
    <a class={`button ${props.look ?? ''}`} href={props.href}>
      {props.icon && <Icon name={props.icon} />}
      {props.children}
    </a>
  );
}

/** Choices of one part of the query. The first is the one that holds when the query has none. */
export function Tabs({
  name,
  tabs,
  isMain,
}: {
  name: string;
  tabs: Record<string, string>;
  isMain?: boolean;
}): JSX.Element {
  const desk = useDesk();
  const current = desk.query[name] ?? Object.keys(tabs)[0];
  return (
    <div class={isMain ? 'main-tabs' : 'tabs'}>
      {Object.entries(tabs).map(([value, label]) => (
        <a href={desk.here({ [name]: value, after: undefined })} aria-current={value === current ? 'true' : undefined}>
          {label}
        </a>
      ))}
    </div>
  );
}

/** `next` is the value of `after` that gives the next page, if there is one. */
export function Pager({ next }: { next: string | number | undefined }): JSX.Element | null {
  const desk = useDesk();
  if (next === undefined && !desk.query.after) return null;
  return (
    <div class="row pager">
      {desk.query.after && <LinkButton href={desk.here({ after: undefined })}>First page</LinkButton>}
      {next !== undefined && <LinkButton href={desk.here({ after: next })}>Next page</LinkButton>}
    </div>
  );
}

/** An address or a secret, to be copied. */
export function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div class="copyable">
      <code>{text}</code>
      <button type="button" class="button small" data-copy={text} aria-label={`Copy ${label}`}>
        <Icon name="copy" />
        <span>Copy</span>
      </button>
    </div>
  );
}

/** Facts whose value is missing are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          Boolean(value) && (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A name with a line of detail below it. */
export function Titled(props: Parent & { title: string; href?: string; image?: string }): JSX.Element {
  return (
    <div class="titled">
      {props.image && <img src={props.image} alt="" width="44" height="44" loading="lazy" />}
      <div>
        <strong>{props.href ? <a href={props.href}>{props.title}</a> : props.title}</strong>
        {props.children && <span class="muted">{props.children}</span>}
      </div>
    </div>
  );
}
