import type { Expiring } from '../storage/expiry.ts';

export const STAFF_EXPIRING: Expiring[] = [
  ['staff_sessions', 'hash'],
  ['staff_links', 'hash'],
  ['audit_entries', 'id'],
];
