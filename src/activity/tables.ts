import type { Expiring } from '../storage/expiry.ts';

declare module '../storage/database.ts' {
  interface Tables {
    agent_counts: HourCount & { key: string; expires_at: number };
    agent_calls: CallRow;
    empty_searches: { query: string; searches: number; last_at: number; expires_at: number };
  }
}

/** The calls of one operation by one platform within one hour. */
export interface HourCount {
  /** Hours since 1970. */
  hour: number;
  platform: string;
  operation: string;
  calls: number;
  failures: number;
  microseconds: number;
}

/** Nothing of the shopper, their address or the request's values is kept. */
export interface CallRow {
  id: string;
  at: number;
  platform: string;
  verified: number;
  operation: string;
  transport: string;
  outcome: string;
  /** Of the input at fault. */
  path: string | null;
  microseconds: number;
  expires_at: number;
}

export const ACTIVITY_DAYS = 31;
export const SUCCESSES = ['ok', 'replayed'];

export const ACTIVITY_EXPIRING: Expiring[] = [
  ['agent_counts', 'key'],
  ['agent_calls', 'id'],
  ['empty_searches', 'query'],
];
