import type { JSX } from 'preact';
import { UserError } from '../../errors.ts';
import { type Field, requiredFields } from '../../importing/fields.ts';
import type { ImportRecord } from '../../importing/history.ts';
import { MEANINGS } from '../../importing/meanings.ts';
import type { Preview } from '../../importing/preview.ts';
import { type Desk, linkTo, type Onward } from '../desk.ts';

export const IMPORT_PATH = '/admin/import';

/**
 * How to read an upload. It travels in the query from step to step, so what is imported is what was tried.
 * `fields` has the field of each column in turn, with spaces between them.
 */
export type Plan = Partial<
  Record<'kind' | 'encoding' | 'fields' | 'delta' | 'store' | 'decimal_mark' | 'date_order', string>
>;

export function previewOf(desk: Desk, id: string, { kind, encoding }: Plan): Promise<Preview> {
  return desk.call<Preview>('preview_upload', { params: { id }, query: { kind, encoding } });
}

async function columnsOf(desk: Desk, id: string, plan: Plan, chosen: string[]): Promise<object> {
  const { kind, columns } = await previewOf(desk, id, plan);
  const lacking = requiredFields(kind, Boolean(plan.delta)).filter(
    (group) => !group.some((field) => chosen.includes(field)),
  );
  if (lacking.length > 0) {
    throw new UserError(`Say which column holds: ${lacking.map(([field]) => MEANINGS[field as Field]).join('; ')}.`);
  }
  return Object.fromEntries(columns.map(({ header }, place) => [header, chosen[place] || null]));
}

export async function startImport(desk: Desk, id: string, plan: Plan, mode: object): Promise<Onward> {
  const { fields, delta, ...options } = plan;
  const columns = fields === undefined ? undefined : await columnsOf(desk, id, plan, fields.split(' '));
  const body = { ...options, ...mode, columns, delta: Boolean(delta), background: true };
  const record = await desk.call<ImportRecord>('import_upload', { params: { id }, body });
  return { to: linkTo(`${IMPORT_PATH}/runs/${record.id}`, plan) };
}

export function Steps({ current }: { current: number }): JSX.Element {
  return (
    <ol class="steps">
      {['Upload', 'Match', 'Check', 'Import'].map((name, step) => (
        <li class={step < current ? 'done' : undefined} aria-current={step === current ? 'step' : undefined}>
          {name}
        </li>
      ))}
    </ol>
  );
}
