import Type, { type Static } from 'typebox';

const CheckResult = Type.Object({
  id: Type.String(),
  group: Type.String(),
  title: Type.String(),
  status: Type.Enum(['pass', 'warn', 'fail', 'skip']),
  detail: Type.String({ description: 'What was found. It may quote the server that was checked.' }),
  fix: Type.Optional(Type.String({ description: 'How to mend it, for a warning or a failure.' })),
});

export type CheckResult = Static<typeof CheckResult>;

export const DoctorReport = Type.Object({
  url: Type.String(),
  ok: Type.Boolean({ description: 'No check failed.' }),
  counts: Type.Object({ pass: Type.Integer(), warn: Type.Integer(), fail: Type.Integer(), skip: Type.Integer() }),
  checks: Type.Array(CheckResult),
});

export type DoctorReport = Static<typeof DoctorReport>;

export function reportOf(url: string, checks: CheckResult[]): DoctorReport {
  const counts = { pass: 0, warn: 0, fail: 0, skip: 0 };
  for (const { status } of checks) counts[status]++;
  return { url, ok: counts.fail === 0, counts, checks };
}

const MARKS = { pass: 'ok  ', warn: 'WARN', fail: 'FAIL', skip: 'skip' };

export function reportText({ url, counts, checks }: DoctorReport): string {
  const lines = checks.flatMap(({ group, title, status, detail, fix }, index) => [
    ...(group === checks[index - 1]?.group ? [] : ['', group]),
    ...(fix
      ? [`  ${MARKS[status]}  ${title}`, `        ${detail}`, `        To mend: ${fix}`]
      : [`  ${MARKS[status]}  ${title}${detail && `: ${detail}`}`]),
  ]);
  const summary = `${counts.pass} passed, ${counts.fail} failed, ${counts.warn} with a warning, ${counts.skip} skipped.`;
  return [url, ...lines, '', summary].join('\n');
}
