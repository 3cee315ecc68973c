import { digest } from '../../secrets.ts';
import type { Sql } from '../../storage/database.ts';
import { headerKey } from '../fields.ts';
import type { ImportKind } from '../report.ts';
import type { Mapping } from './columns.ts';

declare module '../../storage/database.ts' {
  interface Tables {
    /** `layout` stands for the kind and the set of headers that a mapping was made for. */
    import_mappings: { layout: string; kind: ImportKind; mapping: string; saved_at: number };
  }
}

export interface SavedMapping extends Mapping {
  layout: string;
}

export function layoutOf(kind: ImportKind, header: string[]): string {
  return digest([kind, ...header.map(headerKey).filter(Boolean).sort()].join());
}

/** The latest first. */
export async function readMappings(sql: Sql, kind: ImportKind): Promise<SavedMapping[]> {
  const query = sql.selectFrom('import_mappings').selectAll().where('kind', '=', kind).orderBy('saved_at', 'desc');
  return (await query.execute()).map(({ layout, mapping }) => ({ ...JSON.parse(mapping), layout }));
}

export async function saveMapping(tx: Sql, kind: ImportKind, { layout, ...mapping }: SavedMapping): Promise<void> {
  const row = { layout, kind, mapping: JSON.stringify(mapping), saved_at: Date.now() };
  await tx
    .insertInto('import_mappings')
    .values(row)
    .onConflict((conflict) => conflict.column('layout').doUpdateSet(row))
    .execute();
}
