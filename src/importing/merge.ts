import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ById } from '../catalog/item-map.ts';
import type { Field } from './fields.ts';
import type { Findings, ImportKind } from './report.ts';
import type { Cells } from './rows/cells.ts';

const ROWS_PER_TURN = 5000;

/** The keys in which two records differ. When stock was counted is not a difference. */
export function differences<Entry extends object>(a: Entry, b: Entry): (keyof Entry)[] {
  const keys: (keyof Entry)[] = [];
  for (const key in a) {
    const [left, right] = [a[key], b[key]];
    if (left === right || key === 'countedAt') continue;
    if (typeof left !== 'object' || JSON.stringify(left, sortKeys) !== JSON.stringify(right, sortKeys)) keys.push(key);
  }
  for (const key in b) if (!(key in a) && b[key] !== undefined && key !== 'countedAt') keys.push(key);
  return keys;
}

function sortKeys(_: string, value: unknown): unknown {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isRecord ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export interface MergeRules<Entry, Entries> {
  kind: ImportKind;
  idField: Field;
  newEntries(): Entries;
  describe(id: string, entry: Entry, old?: Entry): string;
  /** Quicker than `differences`, where there are millions of entries. */
  isSame?(entry: Entry, old: Entry): boolean;
  /** Sees each entry that the file states and that was there before. */
  compare?(id: string, entry: Entry, old: Entry): void;
}

/** What a file's rows make of the stores, the products or one shelf. A bad row leaves its entry as it was. */
export class Merge<Entry extends object, Entries extends ById<Entry> = Map<string, Entry>> {
  readonly #old: Entries;
  readonly #rules: MergeRules<Entry, Entries>;
  readonly #findings: Findings;
  readonly #stated: Entries;
  readonly #kept = new Set<string>();

  constructor(old: Entries, rules: MergeRules<Entry, Entries>, findings: Findings) {
    this.#old = old;
    this.#stated = rules.newEntries();
    this.#rules = rules;
    this.#findings = findings;
  }

  get size(): number {
    return this.#stated.size + this.#kept.size;
  }

  keep(id: string): void {
    this.#kept.add(id);
  }

  has(id: string): boolean {
    return this.#stated.has(id);
  }

  /** Takes the entry that `read` makes of the row, unless it refuses the row or an earlier row disagrees. */
  take(cells: Cells, id: string, read: () => Entry): void {
    const entry = cells.attempt(this.#findings, () => {
      cells.checkShape();
      const entry = read();
      const earlier = this.#stated.get(id);
      if (!earlier) return entry;
      const conflicts = differences(earlier, entry);
      if (conflicts.length === 0) return entry;
      this.#stated.delete(id);
      return cells.refuse(this.#rules.idField, `is also on an earlier line, with another ${conflicts.join(' and ')}`);
    });
    if (!entry) this.keep(id);
    else if (this.#kept.size === 0 || !this.#kept.has(id)) this.#stated.set(id, entry);
  }

  /** The entries after the import, in the file's order where it is complete. Counts the changes. */
  async finish(withdraws: boolean): Promise<Entries> {
    const { kind, describe, compare, isSame = (a, b) => differences(a, b).length === 0 } = this.#rules;
    const [findings, stated] = [this.#findings, this.#stated];
    const tally = findings.tally(kind);
    let [seen, known] = [0, 0];
    for (const id of stated.keys()) {
      const entry = stated.get(id) as Entry;
      const old = this.#old.get(id);
      if (old) known++;
      if (!old) findings.count(kind, 'added', () => describe(id, entry));
      else if (isSame(entry, old)) tally.unchanged++;
      else {
        findings.count(kind, 'changed', () => describe(id, entry, old));
        compare?.(id, entry, old);
      }
      if (++seen % ROWS_PER_TURN === 0) await nextTurn();
    }
    findings.loaded += stated.size;
    if (!withdraws) {
      const merged = this.#rules.newEntries();
      for (const from of [this.#old, stated]) for (const id of from.keys()) merged.set(id, from.get(id) as Entry);
      return merged;
    }
    for (const id of known < this.#old.size ? this.#old.keys() : []) {
      if (stated.has(id)) continue;
      const old = this.#old.get(id) as Entry;
      if (this.#kept.has(id)) stated.set(id, old);
      else findings.count(kind, 'withdrawn', () => describe(id, old));
    }
    return stated;
  }
}
