import type { FastifyReply } from 'fastify';
import type { ComponentChildren, JSX } from 'preact';
import { MIN_PASSWORD_LENGTH } from '../../accounts/passwords.ts';
import { Throttled } from '../../accounts/throttle.ts';
import { UserError } from '../../errors.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { Notices, Page, type PageProps, sendPage } from '../page.tsx';
import { pathReturningTo } from './session.ts';

export interface FrameProps extends Omit<PageProps, 'styles'> {
  /** Why the form that was sent was refused. */
  problem?: string;
}

export function Frame({ shop, title, problem, children }: FrameProps): JSX.Element {
  return (
    <Page shop={shop} title={title} styles={['account']}>
      <Notices messages={problem ? [{ type: 'error', content: problem }] : []} />
      {children}
    </Page>
  );
}

/** A page that says one thing, and offers one way on. */
export function Outcome({ href, link, children, ...frame }: FrameProps & { href: string; link: string }): JSX.Element {
  return (
    <Frame {...frame}>
      <section class="card">
        <p>{children}</p>
        <a class="secondary" href={href}>
          {link}
        </a>
      </section>
    </Frame>
  );
}

/** Runs a form's action. If the shopper can mend what went wrong, shows the form again with the reason. */
export async function submit(
  reply: FastifyReply,
  action: () => Promise<FastifyReply>,
  formAgain: (problem: string) => JSX.Element | Promise<JSX.Element>,
): Promise<FastifyReply> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (error instanceof Throttled) reply.header('retry-after', error.retryAfter);
    return sendPage(reply, await formAgain(error.message), error instanceof Throttled ? 429 : 400);
  }
}

interface FieldProps {
  label: string;
  name: string;
  type?: 'text' | 'email' | 'tel' | 'password';
  value?: string;
  autocomplete?: string;
  optional?: boolean;
  minLength?: number;
}

export function Field({ label, optional, type = 'text', ...input }: FieldProps): JSX.Element {
  return (
    <label class="field">
      {label} {optional && <span class="muted">(optional)</span>}
      <input {...(input as object)} type={type as 'text'} required={!optional} />
    </label>
  );
}

export function EmailField({ value }: { value?: string }): JSX.Element {
  return <Field label="E-mail address" name="email" type="email" autocomplete="username" value={value} />;
}

export function PasswordField({ label = 'Password' }: { label?: string }): JSX.Element {
  return <Field label={label} name="password" type="password" autocomplete="current-password" />;
}

export function NewPasswordField({ label, name = 'password' }: { label: string; name?: string }): JSX.Element {
  const text = `${label} (${MIN_PASSWORD_LENGTH} characters or more)`;
  return <Field label={text} name={name} type="password" autocomplete="new-password" minLength={MIN_PASSWORD_LENGTH} />;
}

interface ActionProps {
  to: string;
  id?: string;
  /** For screen readers, where several buttons have the same text. */
  label?: string;
  children: ComponentChildren;
}

/** A small button that posts. */
export function Action({ to, id, label, children }: ActionProps): JSX.Element {
  return (
    <form method="post" action={to}>
      <button type="submit" class="quiet" name="id" value={id} aria-label={label}>
        {children}
      </button>
    </form>
  );
}

export function SignedInAs(props: { shopper: Shopper; returnTo: string; action: string }): JSX.Element {
  const { email, firstName, lastName } = props.shopper;
  const name = email ?? [firstName, lastName].join(' ').trim();
  return (
    <div class="row who">
      <p>
        Signed in{name && ' as '}
        <strong>{name}</strong>
      </p>
      <Action to={pathReturningTo('sign-out', props.returnTo)}>{props.action}</Action>
    </div>
  );
}
