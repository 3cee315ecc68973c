import { counted, type ImportReport, type Problem } from './report.ts';
import type { Progress } from './run.ts';

const PROBLEMS_SHOWN = 50;

const ENDINGS: Record<ImportReport['outcome'], string> = {
  applied: 'Imported.',
  dry_run: 'This was a dry run. Nothing was changed.',
  needs_confirmation: 'Nothing was changed. If the file is right, import it again with --confirm.',
  failed: 'Nothing was changed: no row could be loaded.',
};

function describeProblem({ line, column, value, cause }: Problem): string {
  return column ? `Line ${line}, column ${column}: ${JSON.stringify(value)} ${cause}.` : `Line ${line} ${cause}.`;
}

export function progressLine({ rows, parts_done, parts }: Progress): string {
  const read = `Read ${counted(rows, 'row')}`;
  return parts > 0
    ? `${read}, and worked through ${Math.floor((100 * parts_done) / parts)}% of them.`
    : `${read} so far.`;
}

/** What went wrong, a line each. */
export function faultLines({ problems, problem_count: problemCount, concerns }: ImportReport): string[] {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(describeProblem);
  if (problemCount > lines.length) lines.push(`There are ${counted(problemCount - lines.length, 'more problem')}.`);
  return [...lines, ...concerns.map((concern) => `Check this file. ${concern}`)];
}

/** What the import did, or would do. */
export function summaryLines({ outcome, rows, problem_count: problemCount, changes, notes }: ImportReport): string[] {
  const lines = [
    `Read ${counted(rows, 'row')}${problemCount > 0 ? `, with ${counted(problemCount, 'problem')}` : ''}.`,
  ];
  for (const [kind, tally] of outcome === 'failed' ? [] : Object.entries(changes)) {
    const counts = (['added', 'changed', 'withdrawn', 'unchanged'] as const).map(
      (change) => `${tally[change]} ${change}`,
    );
    lines.push(`${kind[0]?.toUpperCase()}${kind.slice(1)}: ${counts.join(', ')}.`);
    if (outcome === 'applied') continue;
    for (const [change, examples] of Object.entries(tally.examples))
      lines.push(...examples.map((example) => `  ${change} ${example}`));
  }
  return [...lines, ...notes, ENDINGS[outcome]];
}
