import type { Sql } from './database.ts';

declare module './database.ts' {
  interface Tables {
    revisions: { name: string; revision: number };
  }
}

/**
 * Counts a change to something that nodes keep in memory, so that they notice it. The row stays locked until the
 * commit, so a name's revisions become visible in order.
 */
export async function bumpRevision(tx: Sql, name: string): Promise<number> {
  const row = await tx
    .insertInto('revisions')
    .values({ name, revision: 1 })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet((eb) => ({ revision: eb('revisions.revision', '+', 1) })),
    )
    .returning('revision')
    .executeTakeFirstOrThrow();
  return row.revision;
}

/** Gives the current revision for a name; 0 for one that has never changed. */
export type Revisions = (name: string) => number;

export async function readRevisions(sql: Sql): Promise<Revisions> {
  const rows = await sql.selectFrom('revisions').selectAll().execute();
  return (name) => rows.find((row) => row.name === name)?.revision ?? 0;
}
