import type { JSX } from 'preact';
import type { ImportRecord } from '../../importing/history.ts';
import { counted, type ImportReport, type Tally } from '../../importing/report.ts';
import { type Desk, linkTo, type Screen, useDesk } from '../desk.ts';
import { Check, Form, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, LinkButton, Notice, Stat, Titled, type Tone } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, moment } from '../ui/words.ts';
import { IMPORT_PATH, Steps, startImport } from './plan.tsx';

const PROBLEMS_SHOWN = 200;

const STATUSES: Record<ImportRecord['status'], [Tone, string]> = {
  running: ['info', 'Running'],
  applied: ['good', 'Imported'],
  dry_run: ['plain', 'Nothing has changed yet'],
  needs_confirmation: ['warn', 'Held back'],
  failed: ['bad', 'Failed'],
  interrupted: ['bad', 'Interrupted'],
};

export function ImportStatus({ record: { status, report } }: { record: ImportRecord }): JSX.Element {
  const [tone, name] = STATUSES[status];
  const problems = status === 'applied' && report?.problem_count;
  return problems ? (
    <Badge tone="warn">Imported, with {counted(problems, 'problem')}</Badge>
  ) : (
    <Badge tone={tone}>{name}</Badge>
  );
}

function Changes({ kind, tally }: { kind: string; tally: Tally }): JSX.Element {
  const examples = Object.entries(tally.examples).flatMap(([change, list]) => list.map((text) => ({ change, text })));
  return (
    <Card title={inWords(kind)}>
      <div class="stats">
        {(['added', 'changed', 'withdrawn', 'unchanged'] as const).map((change) => (
          <Stat name={inWords(change)} value={tally[change]} />
        ))}
      </div>
      {examples.length > 0 && (
        <details>
          <summary>Examples</summary>
          <ul class="bullets">
            {examples.map(({ change, text }) => (
              <li>
                {inWords(change)}: {text}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}

function Findings({ report }: { report: ImportReport }): JSX.Element {
  const { outcome, changes, problems, problem_count, notes } = report;
  const cut = problem_count > PROBLEMS_SHOWN ? ` These are the first ${PROBLEMS_SHOWN}.` : '';
  return (
    <>
      {outcome !== 'failed' && Object.entries(changes).map(([kind, tally]) => <Changes kind={kind} tally={tally} />)}
      {problem_count > 0 && (
        <Card title={counted(problem_count, 'problem')} lead={`Mend your file, and import it again.${cut}`}>
          <Table
            rows={problems.slice(0, PROBLEMS_SHOWN)}
            columns={[
              ['Where', ({ line, column }) => <Titled title={`Line ${line}`}>{column}</Titled>],
              ['Problem', ({ value, cause }) => `${value ? `“${value}”` : 'It'} ${cause}.`],
            ]}
          />
        </Card>
      )}
      {notes.length > 0 && (
        <Card title="Notes">
          <ul class="bullets">
            {notes.map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function NextStep({ record: { status, report, error, upload_id, kind } }: { record: ImportRecord }): JSX.Element {
  const { query } = useDesk();
  const canGoOn = upload_id && query.kind;
  const back = canGoOn && (
    <LinkButton href={linkTo(`${IMPORT_PATH}/files/${upload_id}`, query)}>Back to the columns</LinkButton>
  );
  if (status === 'applied') {
    return (
      <Notice tone="good">
        The file is imported. <a href={kind === 'stores' ? '/admin/stores' : '/admin/products'}>See the result</a>
      </Notice>
    );
  }
  const concerns = report?.concerns.map((concern) => <Notice tone="warn">{concern}</Notice>) ?? [];
  if (status === 'failed' || status === 'interrupted') {
    return (
      <>
        <Notice tone="bad">
          {error ?? (report ? 'No row could be loaded.' : 'The server stopped. Import it again.')}
        </Notice>
        {concerns}
        <div class="row">{back}</div>
      </>
    );
  }
  return (
    <Form action="import">
      {concerns}
      {canGoOn && concerns.length > 0 && <Check name="confirm" label="I have checked, and the file is right" />}
      <div class="row">
        {canGoOn && <Submit icon="check">Import this file</Submit>}
        {back}
      </div>
    </Form>
  );
}

const recordOf = (desk: Desk): Promise<ImportRecord> => desk.call('get_import', { params: desk.params });

export const IMPORT_REPORT_SCREEN: Screen = {
  path: `${IMPORT_PATH}/runs/:id`,
  async show(desk) {
    const record = await recordOf(desk);
    const { source, status, report, progress, started_at } = record;
    const lead = [moment(desk.shop, started_at), report && counted(report.rows, 'row')].filter(Boolean).join(' · ');
    return (
      <Page title={source} lead={lead} back={[IMPORT_PATH, 'Import']} tools={<ImportStatus record={record} />} isNarrow>
        {status === 'running' ? (
          <div class="stack" data-live="500">
            <Card>
              <Empty icon="loader-circle" title="Reading the file">
                {counted(progress.rows, 'row')} so far. The shop stays open meanwhile.
              </Empty>
            </Card>
          </div>
        ) : (
          <>
            {desk.query.fields && <Steps current={status === 'applied' ? 4 : 2} />}
            <NextStep record={record} />
            {report && <Findings report={report} />}
          </>
        )}
      </Page>
    );
  },
  actions: {
    async import(desk) {
      const { upload_id = '' } = await recordOf(desk);
      return startImport(desk, upload_id, desk.query, { confirm: desk.form.isChecked('confirm') });
    },
  },
};
