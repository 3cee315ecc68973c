import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { InvalidInput } from '../../errors.ts';
import { useDesk } from '../desk.ts';
import type { PostedForm } from '../posted-form.ts';
import { Icon, type IconName } from './icon.tsx';
import type { Look } from './parts.tsx';
import { problemOf } from './words.ts';

/** What was typed into this form, if it has just been refused. */
const Refused = createContext<PostedForm | undefined>(undefined);

interface FormProps {
  action: string;
  /** What the form acts on, where a page has one such form for each of many things. */
  subject?: string;
  /** A question to ask first. */
  confirm?: string;
  /** Where to post, if not to this page's own address. */
  at?: string;
  class?: string;
  children: ComponentChildren;
}

export function Form({ action, subject = '', confirm, at, children, ...rest }: FormProps): JSX.Element {
  const desk = useDesk();
  const isRefused = desk.fault && desk.form.raw('do') === action && desk.form.raw('subject') === subject;
  return (
    <form method="post" action={at ?? desk.here()} class={rest.class ?? 'stack'} data-confirm={confirm}>
      <input type="hidden" name="do" value={action} />
      {subject && <input type="hidden" name="subject" value={subject} />}
      <Refused.Provider value={isRefused ? desk.form : undefined}>{children}</Refused.Provider>
    </form>
  );
}

interface ButtonProps {
  icon?: IconName;
  look?: Look;
  children: ComponentChildren;
}

export function Submit({ icon, look = 'primary', children }: ButtonProps): JSX.Element {
  return (
    <button type="submit" class={`button ${look}`}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A form that is only a button. */
export function ActionButton({ icon, look = 'small', children, ...form }: FormProps & ButtonProps): JSX.Element {
  return (
    <Form {...form} class="inline">
      <Submit icon={icon} look={look}>
        {children}
      </Submit>
    </Form>
  );
}

export interface Labelled {
  name: string;
  label: string;
  hint?: ComponentChildren;
  /** Takes a whole row of a grid of fields. */
  isWide?: boolean;
}

type Wiring = { id: string; name: string; 'aria-describedby'?: string; 'aria-invalid'?: true };

function Field(props: Labelled & { control: (wiring: Wiring) => JSX.Element }): JSX.Element {
  const { name, label, hint, isWide, control } = props;
  const id = useId();
  const { fault } = useDesk();
  const isAtFault =
    useContext(Refused) && fault instanceof InvalidInput && fault.path.replace(/\[\d+\]$/, '').endsWith(`.${name}`);
  const note = isAtFault ? problemOf(fault as InvalidInput).replace(/^[a-z]/, 'This $&') : hint;
  return (
    <div class={isWide ? 'field wide' : 'field'}>
      <label for={id}>{label}</label>
      {control({
        id,
        name,
        'aria-describedby': note ? `${id}-note` : undefined,
        'aria-invalid': isAtFault || undefined,
      })}
      {note && <small id={`${id}-note`}>{note}</small>}
    </div>
  );
}

export interface InputProps extends Labelled {
  value?: string | number;
  type?: 'text' | 'number' | 'email' | 'password' | 'url' | 'color' | 'search';
  required?: boolean;
  placeholder?: string;
  autocomplete?: string;
  /** Makes it a box of several lines. */
  rows?: number;
}

export function Input({ name, label, hint, isWide, value, type = 'text', rows, ...rest }: InputProps): JSX.Element {
  const typed = useContext(Refused)?.raw(name);
  const shown = type === 'password' ? undefined : (typed ?? value);
  const numeric = type === 'number' && ({ step: 'any', min: 0, inputmode: 'decimal' } as const);
  const control = (wiring: Wiring): JSX.Element =>
    rows ? (
      <textarea {...wiring} {...rest} rows={rows} value={shown} />
    ) : (
      <input {...wiring} {...rest} {...numeric} type={type as 'text'} value={shown} />
    );
  return <Field {...{ name, label, hint, isWide, control }} />;
}

/** Like any field, it keeps what was sent when its form is refused. */
export function Hidden({ name, value }: { name: string; value: string }): JSX.Element {
  return <input type="hidden" name={name} value={useContext(Refused)?.raw(name) ?? value} />;
}

export type Options = (readonly [value: string, label: string])[];

export function Select({ options, value, ...labelled }: Labelled & { options: Options; value?: string }): JSX.Element {
  const chosen = useContext(Refused)?.raw(labelled.name) ?? value;
  const control = (wiring: Wiring): JSX.Element => (
    <select {...wiring}>
      {options.map(([option, label]) => (
        <option value={option} selected={option === chosen}>
          {label}
        </option>
      ))}
    </select>
  );
  return <Field {...labelled} control={control} />;
}

export function Check({
  name,
  label,
  hint,
  value = 'on',
  isOn,
}: Labelled & { value?: string; isOn?: boolean }): JSX.Element {
  const checked = useContext(Refused)?.all(name).includes(value) ?? isOn;
  return (
    <label class="check wide">
      <input type="checkbox" name={name} value={value} checked={checked} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Checks(props: Labelled & { options: Options; values?: readonly string[] }): JSX.Element {
  return (
    <fieldset class="field wide">
      <legend>{props.label}</legend>
      <div class="checks">
        {props.options.map(([value, label]) => (
          <Check name={props.name} label={label} value={value} isOn={props.values?.includes(value)} />
        ))}
      </div>
      {props.hint && <small>{props.hint}</small>}
    </fieldset>
  );
}

export function Radios(props: Labelled & { options: [string, JSX.Element][]; value: string }): JSX.Element {
  const chosen = useContext(Refused)?.raw(props.name) ?? props.value;
  return (
    <fieldset class="field wide radios">
      <legend>{props.label}</legend>
      {props.options.map(([value, label]) => (
        <label class="check">
          <input type="radio" name={props.name} value={value} checked={value === chosen} />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

/** Fields that narrow a list, and so go in the query. */
export function Filters({ button = 'Find', children }: { button?: string; children: ComponentChildren }): JSX.Element {
  return (
    <form method="get" class="filters">
      {children}
      <button type="submit" class="button">
        {button}
      </button>
    </form>
  );
}
