import type { Static, TSchema } from 'typebox';
import { validator } from '../validation.ts';
import type { Examination } from './examination.ts';
import type { CheckResult } from './report.ts';

const MAX_DETAIL_LENGTH = 600;

export interface Check {
  id: string;
  /** What is true of a sound server. */
  title: string;
  fix: string;
  /** Passes by returning any detail worth showing. What it throws is a failure, unless `warn` or `skip` threw it. */
  run(exam: Examination): string | void | Promise<string | undefined> | Promise<void>;
}

export interface CheckGroup {
  name: string;
  checks: Check[];
}

class Finding extends Error {
  readonly status: CheckResult['status'];
  readonly fix: string | undefined;

  constructor(status: CheckResult['status'], detail: string, fix?: string) {
    super(detail);
    this.status = status;
    this.fix = fix;
  }
}

/** `fix` replaces the check's own, where this cause has another remedy. */
export function fail(detail: string, fix?: string): never {
  throw new Finding('fail', detail, fix);
}

export function warn(detail: string, fix?: string): never {
  throw new Finding('warn', detail, fix);
}

export function skip(reason: string): never {
  throw new Finding('skip', reason);
}

/** Fails with all the problems, if there are any. */
export function failOnAny(problems: (string | false | undefined)[]): void {
  const found = [...new Set(problems.filter(Boolean))];
  if (found.length > 0) fail(found.join(' '));
}

/** What an earlier check found. Without it this one is skipped, so that one fault is reported once. */
export function needs<T>(value: T | undefined, what: string): T {
  return value ?? skip(`needs ${what}`);
}

/** Makes a function that gives a document its type, or fails with the first place where it has another shape. */
export function reader<Schema extends TSchema>(schema: Schema): (what: string, value: unknown) => Static<Schema> {
  const validate = validator(schema);
  return (what, value) => {
    try {
      return validate(value);
    } catch (error) {
      return fail(`In ${what}, ${(error as Error).message}`);
    }
  };
}

export async function runGroup({ name: group, checks }: CheckGroup, exam: Examination): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const { id, title, fix, run } of checks) {
    try {
      results.push({ id, group, title, status: 'pass', detail: oneLine((await run(exam)) ?? '') });
    } catch (error) {
      const finding = error instanceof Finding ? error : new Finding('fail', (error as Error).message);
      const remedy = finding.status === 'skip' ? undefined : (finding.fix ?? fix);
      results.push({ id, group, title, status: finding.status, detail: oneLine(finding.message), fix: remedy });
    }
  }
  return results;
}

/** The server chooses much of this text, and must not be able to forge lines of the report with it. */
function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length > MAX_DETAIL_LENGTH ? `${line.slice(0, MAX_DETAIL_LENGTH)}…` : line;
}
