import { present } from '../../test/support/presence.ts';
import type { DatabaseKind } from './bench-shop.ts';

export interface BenchOptions {
  /** The long form: larger shops, and both databases. The short form of a part takes about a minute. */
  full: boolean;
}

export function databasesOf({ full }: BenchOptions): DatabaseKind[] {
  if (full && !present.postgres) console.log('Left out: PostgreSQL, since there is no initdb on PATH.');
  return full && present.postgres ? ['sqlite', 'postgres'] : ['sqlite'];
}
