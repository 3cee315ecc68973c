import type { ComponentChildren, JSX } from 'preact';
import { cartPath } from '../../cart/cart-view.ts';
import type { Message } from '../../messages.ts';
import { Notices, Page } from '../page.tsx';
import { Fact } from '../receipt.tsx';
import { describeAddress, forPeople } from '../wording.ts';
import { TYPED_ADDRESS_ID } from './place-form.ts';
import { type Refused, STEPS, type Step, type StepProps, stepPath, stepToMend } from './steps.ts';

/** The form itself asks for these, so they are no fault until it has been sent. */
const ASKED_BY_FORM = new Set(['address_required', 'slot_required', 'email_required']);

type FrameProps = StepProps & { step: Step; title: string; children: ComponentChildren };

export function StepFrame({ review, cart, news = [], refused, step, title, children }: FrameProps): JSX.Element {
  const { checkout, visit } = review;
  const isShown = (message: Message): boolean =>
    message.type !== 'info' &&
    !message.presentation &&
    !ASKED_BY_FORM.has(message.code) &&
    !(refused && stepToMend(message));
  const setback = checkout.setback ? [{ type: 'error' as const, ...checkout.setback }] : [];
  const messages = [...setback, ...news, ...review.messages.filter(isShown)].map(forPeople);
  const current = Object.keys(STEPS).indexOf(step);
  return (
    <Page shop={visit.shop} title={title} styles={['checkout']}>
      <nav aria-label="Steps">
        <ol class="steps">
          {cart && (
            <li class="reached">
              <a href={cartPath(cart)}>Cart</a>
            </li>
          )}
          {Object.entries(STEPS).map(([other, name], index) => (
            <li class={index <= current ? 'reached' : undefined} aria-current={index === current ? 'step' : undefined}>
              {index < current ? <a href={stepPath(checkout, other as Step)}>{name}</a> : name}
            </li>
          ))}
        </ol>
      </nav>
      {refused && (
        <ul class="notice error problems">
          {Object.entries(refused.problems).map(([field, problem]) => (
            <li>
              <span role="alert">
                <a href={`#${encodeURIComponent(field)}`}>{problem}</a>
              </span>
            </li>
          ))}
        </ul>
      )}
      <Notices messages={[...new Map(messages.map((message) => [message.content, message])).values()]} />
      {children}
    </Page>
  );
}

/** An address that was typed on this page is no saved detail, and the shopper must be able to check it. */
function describeDestination({ review: { address }, showsDetails }: StepProps): string {
  if (!address?.street_address) return 'No address yet';
  return showsDetails || address.id === TYPED_ADDRESS_ID ? describeAddress(address) : 'Your saved address';
}

export function PlaceFact(props: StepProps): JSX.Element {
  const { checkout, visit } = props.review;
  const { store, place } = visit;
  const isPickup = place.method === 'pickup';
  return (
    <Fact name={isPickup ? 'Pickup at' : 'Delivery to'} href={stepPath(checkout, 'place')}>
      {isPickup ? [store.name, describeAddress(store.address)].filter(Boolean).join(', ') : describeDestination(props)}
    </Fact>
  );
}

interface InputProps {
  label: ComponentChildren;
  name: string;
  value?: string;
  refused?: Refused;
  type?: 'text' | 'email' | 'tel';
  inputmode?: 'decimal';
  autocomplete?: string;
  maxLength?: number;
  required?: boolean;
}

export function Input({ label, name, value, refused, type = 'text', ...attributes }: InputProps): JSX.Element {
  const problem = refused?.problems[name];
  return (
    <label class="field">
      {label}
      <input
        {...(attributes as object)}
        id={name}
        name={name}
        type={type as 'text'}
        value={refused?.fields[name] ?? value}
        aria-invalid={problem ? true : undefined}
      />
      {problem && <span class="problem">{problem}</span>}
    </label>
  );
}

export function Optional(): JSX.Element {
  return <span class="muted"> (optional)</span>;
}

interface ChoiceProps {
  type?: 'radio' | 'checkbox';
  /** A chip is one of many short choices side by side. */
  look?: 'choice' | 'chip';
  name: string;
  value: string | number;
  checked: boolean;
  required?: boolean;
  children: ComponentChildren;
}

export function Choice({ type = 'radio', look = 'choice', children, ...input }: ChoiceProps): JSX.Element {
  return (
    <label class={look}>
      <input {...(input as object)} type={type as 'radio'} />
      <span>{children}</span>
    </label>
  );
}
