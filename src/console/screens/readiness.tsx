import type { JSX } from 'preact';
import type { CheckResult, DoctorReport } from '../../doctor/report.ts';
import { counted } from '../../importing/report.ts';
import { isLoopbackHost } from '../../outbound.ts';
import type { Screen } from '../desk.ts';
import { ActionButton } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, Notice, Titled } from '../ui/parts.tsx';

const STATUSES = {
  pass: ['good', 'Passed'],
  warn: ['warn', 'Warning'],
  fail: ['bad', 'Failed'],
  skip: ['plain', 'Skipped'],
} as const;

function Results({ title, checks }: { title: string; checks: CheckResult[] }): JSX.Element {
  return (
    <Card title={title}>
      <ul class="lines">
        {checks.map(({ title, status, detail, fix }) => (
          <li>
            <Titled title={title}>
              {detail}
              {fix && <span class="fix">To mend it: {fix}</span>}
            </Titled>
            <Badge tone={STATUSES[status][0]}>{STATUSES[status][1]}</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Report({ report: { url, ok, counts, checks } }: { report: DoctorReport }): JSX.Element {
  const [toMend, others] = [checks.filter(({ fix }) => fix), checks.filter(({ fix }) => !fix)];
  return (
    <>
      <Notice tone={ok ? 'good' : 'bad'}>
        <strong>{ok ? 'Your shop is ready for agents.' : 'Your shop is not ready for agents.'}</strong>{' '}
        {counted(counts.pass, 'check')} passed, {counts.fail} failed, {counts.warn} gave a warning and {counts.skip} did
        not apply.
      </Notice>
      {isLoopbackHost(new URL(url).hostname) && (
        <Notice tone="warn">
          Only agents on this computer can reach {url}. To open to others, serve the shop with <code>--public-url</code>
          .
        </Notice>
      )}
      {toMend.length > 0 && <Results title="To look at" checks={toMend} />}
      {[...new Set(others.map(({ group }) => group))].map((group) => (
        <Results title={group} checks={others.filter((check) => check.group === group)} />
      ))}
    </>
  );
}

function page(report?: DoctorReport): JSX.Element {
  const run = (
    <ActionButton action="check" look="primary" icon="play">
      {report ? 'Check again' : 'Run the checks'}
    </ActionButton>
  );
  return (
    <Page title="Readiness" lead="Your shop, checked at its public address as an agent meets it." tools={run} isNarrow>
      {report ? (
        <Report report={report} />
      ) : (
        <Card>
          <Empty icon="stethoscope" title="Is your shop ready for agents?">
            The checks search, fill a cart and cancel it. They take a few seconds and place no order.
          </Empty>
        </Card>
      )}
    </Page>
  );
}

export const READINESS_SCREEN: Screen = {
  path: '/admin/readiness',
  show: () => page(),
  actions: { check: async (desk) => page(await desk.call<DoctorReport>('run_doctor')) },
};
