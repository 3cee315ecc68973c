export const IMPORT_KINDS = ['stores', 'products', 'inventory'] as const;
export type ImportKind = (typeof IMPORT_KINDS)[number];

export interface Problem {
  line: number;
  /** As the file's header spells it. */
  column?: string;
  value?: string;
  cause: string;
}

export type Change = 'added' | 'changed' | 'withdrawn';

export interface Tally extends Record<Change, number> {
  unchanged: number;
  /** The first few of each. */
  examples: Record<Change, string[]>;
}

export interface ImportReport {
  kind: ImportKind;
  /** `needs_confirmation`: nothing changed, because of `concerns`. `failed`: nothing changed, as no row was good. */
  outcome: 'applied' | 'dry_run' | 'needs_confirmation' | 'failed';
  rows: number;
  problem_count: number;
  /** Empty when every row loaded. A long list is cut short. */
  problems: Problem[];
  changes: Partial<Record<ImportKind, Tally>>;
  /** Signs that the file is cut short or is the wrong one. */
  concerns: string[];
  notes: string[];
}

const MAX_PROBLEMS = 1000;
const MAX_EXAMPLES = 10;

/** What reading a file, or the part of it for one store, brought to light. */
export class Findings {
  problemCount = 0;
  /** How many rows were good. */
  loaded = 0;
  readonly problems: Problem[] = [];
  readonly concerns: string[] = [];
  readonly notes: string[] = [];
  readonly changes: ImportReport['changes'] = {};

  problem(problem: Problem): void {
    this.problemCount++;
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ ...problem, value: problem.value?.slice(0, 200) });
  }

  tally(kind: ImportKind): Tally {
    this.changes[kind] ??= {
      added: 0,
      changed: 0,
      withdrawn: 0,
      unchanged: 0,
      examples: { added: [], changed: [], withdrawn: [] },
    };
    return this.changes[kind];
  }

  count(kind: ImportKind, change: Change, describe: () => string): void {
    const tally = this.tally(kind);
    if (tally[change]++ < MAX_EXAMPLES) tally.examples[change].push(describe());
  }

  add(other: Findings): void {
    this.problemCount += other.problemCount;
    this.loaded += other.loaded;
    this.problems.push(...other.problems);
    this.problems.sort((a, b) => a.line - b.line).splice(MAX_PROBLEMS);
    this.concerns.push(...other.concerns);
    this.notes.push(...other.notes);
    for (const [kind, tally] of Object.entries(other.changes)) {
      const total = this.tally(kind as ImportKind);
      total.unchanged += tally.unchanged;
      for (const change of ['added', 'changed', 'withdrawn'] as const) {
        total[change] += tally[change];
        total.examples[change] = [...total.examples[change], ...tally.examples[change]].slice(0, MAX_EXAMPLES);
      }
    }
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first few of a list, for a sentence. */
export function some(names: string[], limit = 20): string {
  return names.slice(0, limit).join(', ') + (names.length > limit ? ` and ${names.length - limit} more` : '');
}
