import { UserError } from '../../errors.ts';
import { FIELDS, type Field, headerKey, LIST_FIELDS, requiredFields, standardField } from '../fields.ts';
import { type ImportKind, some } from '../report.ts';
import type { Conventions } from '../rows/parsers.ts';
import type { ImportOptions } from '../run.ts';
import { layoutOf, type SavedMapping } from './saved.ts';
import { suggestFields } from './suggestions.ts';

const IDENTIFIERS: Field[] = ['store_code', 'id', 'gtin'];

/** What the grocer says of a file's layout. */
export interface Mapping extends Omit<Conventions, 'priceMark'> {
  /** The field of each header; `null` ignores the column. Other headers are read by their names. */
  columns?: Record<string, Field | null>;
}

export interface Column {
  header: string;
  field: Field | null;
  source: 'standard' | 'saved' | 'given' | 'suggested' | null;
}

/** The saved mapping for these very headers; or, if they are unreadable without one, the latest that fits them. */
export function savedMappingFor(kind: ImportKind, header: string[], saved: SavedMapping[]): SavedMapping | undefined {
  const layout = layoutOf(kind, header);
  const exact = saved.find((mapping) => mapping.layout === layout);
  if (exact || missingFields(matchColumns(header, { kind }), { kind }).length === 0) return exact;
  const keys = new Set(header.map(headerKey));
  return saved.find(({ columns = {} }) => {
    const used = Object.keys(columns).filter((name) => columns[name]);
    return used.length > 0 && used.every((name) => keys.has(headerKey(name)));
  });
}

export function matchColumns(header: string[], options: ImportOptions, saved?: Mapping): Column[] {
  const { kind } = options;
  const columns = header.map((name): Column => ({ header: name, field: null, source: null }));
  const isFree = (field: Field | null): boolean =>
    !field || LIST_FIELDS.includes(field) || columns.every((column) => column.field !== field);
  const assign = (source: Column['source'], fieldOf: (name: string) => Field | null | undefined): void => {
    const open = columns
      .filter((column) => !column.source)
      .map((column) => ({ column, field: fieldOf(column.header) }));
    // What this source says gives way to an earlier one only. Its own clashes are for `checkColumns` to name.
    const claims = open.filter(({ field }) => field !== undefined && isFree(field));
    for (const { column, field } of claims) Object.assign(column, { field, source });
  };
  assign('given', fieldIn(options.columns));
  assign('saved', fieldIn(saved?.columns));
  assign('standard', (name) => standardField(kind, name));
  if (options.acceptSuggestions) {
    // A till's "Description" is its only name for the item.
    const isUntitled = kind === 'products' && !options.delta && isFree('title');
    const open = columns.filter(
      ({ source, field }) => !source || (isUntitled && source === 'standard' && field === 'description'),
    );
    const suggested = suggestFields(
      kind,
      open.map((column) => column.header),
      columns.map((column) => column.field),
    );
    for (const column of open) {
      const field = suggested.get(column.header);
      if (field) Object.assign(column, { field, source: 'suggested' });
    }
  }
  return columns;
}

function fieldIn(columns: Mapping['columns'] = {}): (header: string) => Field | null | undefined {
  const [exact, loose] = [new Map(Object.entries(columns)), new Map<string, Field | null>()];
  for (const [name, field] of exact) loose.set(headerKey(name), field);
  return (header) => (exact.has(header) ? exact.get(header) : loose.get(headerKey(header)));
}

export function missingFields(columns: Column[], { kind, delta }: ImportOptions): Field[] {
  const has = (field: Field): boolean => columns.some((column) => column.field === field);
  return requiredFields(kind, delta).flatMap((group) => (group.some(has) ? [] : group.slice(0, 1)));
}

/** Refuses a mapping that cannot be followed, and says what would do. */
export function checkColumns(columns: Column[], options: ImportOptions, saved?: Mapping): void {
  const { kind } = options;
  const header = columns.map((column) => column.header);
  const names = `Its columns are: ${some(
    header.filter(Boolean).map((name) => name.slice(0, 60)),
    40,
  )}.`;
  for (const [name, field] of Object.entries(options.columns ?? {})) {
    if (!header.some((other) => headerKey(other) === headerKey(name))) {
      throw new UserError(`The file has no column "${name}". ${names}`);
    }
    if (field && !Object.hasOwn(FIELDS[kind], field)) {
      throw new UserError(`"${field}" is not a field of ${kind}. Use one of: ${Object.keys(FIELDS[kind]).join(', ')}.`);
    }
  }
  for (const { header: name, field } of columns) {
    const first = columns.find((column) => column.field === field) as Column;
    if (field && !LIST_FIELDS.includes(field) && columns.findLast((column) => column.field === field) !== first) {
      const other = columns.findLast((column) => column.field === field)?.header;
      throw new UserError(
        `Two columns, "${name}" and "${other}", both give the ${field}. Remove, rename or ignore one.`,
      );
    }
  }
  const missing = missingFields(columns, options);
  const proposal = matchColumns(header, { ...options, acceptSuggestions: true }, saved);
  const suggested = proposal.filter(({ source }) => source === 'suggested');
  // Inventory and deltas need only ids, but a till's file whose prices and counts would all be ignored is a mistake.
  if (missing.length === 0 && columns.every(({ field }) => !field || IDENTIFIERS.includes(field))) {
    missing.push(...suggested.flatMap(({ field }) => (field && !IDENTIFIERS.includes(field) ? field : [])));
  }
  if (missing.length === 0) return;
  const lines = [`The file has no column for ${missing.join(', ')}. ${names}`];
  if (suggested.length > 0) {
    lines.push('Suggested mapping:', ...suggested.map(({ header: name, field }) => `  ${name}=${field}`));
    lines.push('Take it with --accept-mapping, and change or add to it with --map "HEADER=FIELD". It is then saved.');
  } else lines.push(`Name the column with --map "HEADER=${missing[0]}". The mapping is then saved.`);
  throw new UserError(lines.join('\n'));
}
