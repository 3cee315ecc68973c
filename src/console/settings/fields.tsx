import type { JSX } from 'preact';
import type { Shop } from '../../shop/shop.ts';
import { useDesk } from '../desk.ts';
import type { PostedForm } from '../posted-form.ts';
import { Check, Checks, Form, Input, type InputProps, type Options, Select, Submit } from '../ui/form.tsx';
import { Card } from '../ui/parts.tsx';

/** How one value of a document is edited. Its `name` is its path there, such as `delivery.fee`. */
export interface FieldSpec extends Pick<InputProps, 'name' | 'label' | 'isWide' | 'required' | 'placeholder' | 'rows'> {
  /** `lines` is a list with an entry on each line. */
  kind: 'text' | 'url' | 'color' | 'number' | 'money' | 'switch' | 'choice' | 'choices' | 'lines';
  hint?: string;
  options?: (shop: Shop) => Options;
  /** An empty list means "none" here, and not "as by default". */
  mayBeEmpty?: boolean;
}

export interface FieldGroup {
  title: string;
  lead?: string;
  fields: FieldSpec[];
}

type Tree = Record<string, unknown>;

export function valueAt(document: object, path: string): unknown {
  return path.split('.').reduce<unknown>((part, name) => (part as Tree | undefined)?.[name], document);
}

function setValueAt(document: object, path: string, value: unknown): void {
  const names = path.split('.');
  const last = names.pop() as string;
  let part = document as Tree;
  for (const name of names) {
    if (value === undefined && !part[name]) return;
    part[name] ??= {};
    part = part[name] as Tree;
  }
  part[last] = value;
}

/** Writes what the form holds into the document. A field left empty falls back to its default. */
export function applyFields(form: PostedForm, fields: FieldSpec[], document: object): void {
  for (const field of fields) {
    const value = postedValue(form, field);
    const isLeftOut = Array.isArray(value)
      ? value.length === 0 && !field.mayBeEmpty
      : value === false && valueAt(document, field.name) === undefined;
    setValueAt(document, field.name, isLeftOut ? undefined : value);
  }
}

function postedValue(form: PostedForm, { kind, name }: FieldSpec): unknown {
  if (kind === 'number' || kind === 'money') return form.number(name);
  if (kind === 'switch') return form.isChecked(name);
  if (kind === 'choices') return form.all(name);
  return kind === 'lines' ? form.lines(name) : form.text(name);
}

function Control({ field, value }: { field: FieldSpec; value: unknown }): JSX.Element {
  const { shop } = useDesk();
  const { kind, options, mayBeEmpty: _, ...shared } = field;
  const known = options?.(shop) ?? [];
  // A value that is no longer on offer, such as a closed store, must survive a save.
  const unknown = [value ?? []].flat().filter((given) => !known.some(([option]) => option === given)) as string[];
  const offered: Options = [...known, ...unknown.map((given) => [given, given] as const)];
  switch (kind) {
    case 'switch':
      return <Check {...shared} isOn={value === true} />;
    case 'choice':
      return <Select {...shared} options={offered} value={value as string} />;
    case 'choices':
      return <Checks {...shared} options={offered} values={value as string[]} />;
    case 'lines':
      return <Input rows={3} isWide {...shared} value={(value as string[])?.join('\n')} />;
    case 'money':
      return <Input {...shared} label={`${field.label} (${shop.currency})`} type="number" value={value as number} />;
    default:
      return <Input {...shared} type={kind} value={value as string} />;
  }
}

export function Fields({ fields, document }: { fields: FieldSpec[]; document: object }): JSX.Element {
  return (
    <div class="fields">
      {fields.map((field) => (
        <Control field={field} value={valueAt(document, field.name)} />
      ))}
    </div>
  );
}

export function GroupsForm(props: { action: string; groups: FieldGroup[]; document: object }): JSX.Element {
  return (
    <Form action={props.action}>
      {props.groups.map(({ title, lead, fields }) => (
        <Card title={title} lead={lead}>
          <Fields fields={fields} document={props.document} />
        </Card>
      ))}
      <Submit>Save</Submit>
    </Form>
  );
}
