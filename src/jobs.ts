import { ACTIVITY_EXPIRING } from './activity/tables.ts';
import { RECONCILE_JOB } from './checkout/attempts.ts';
import { IMPORT_EXPIRING, IMPORT_JOBS } from './importing/job.ts';
import { ACCOUNT_EXPIRING, ACCOUNT_JOBS } from './oauth/jobs.ts';
import { MONEY_JOB } from './orders/money-moves.ts';
import { MAIL_JOB } from './outbox/mail.ts';
import type { Job } from './shop/runtime.ts';
import { STAFF_EXPIRING } from './staff/expiring.ts';
import { clearExpired, type Expiring } from './storage/expiry.ts';
import { MINUTE_MS } from './time.ts';
import { WEBHOOK_JOBS } from './webhooks/jobs.ts';

const EXPIRING: Expiring[] = [
  ['carts', 'id'],
  ['checkouts', 'id'],
  ['claims', 'id'],
  ['idempotency_keys', 'key'],
  ['outbox', 'id'],
  ...IMPORT_EXPIRING,
  ...ACCOUNT_EXPIRING,
  ...STAFF_EXPIRING,
  ...ACTIVITY_EXPIRING,
];

/** What keeps a node's memory in step with the database. */
export const FOLLOWING_JOBS: Job[] = [
  { name: 'follow changes', everyMs: 200, run: ({ live }) => live.followChanges() },
  { name: 'follow imports', everyMs: 200, run: ({ live }) => live.followImports() },
];

/** All that a server does in the background. */
export const SERVER_JOBS: Job[] = [
  ...FOLLOWING_JOBS,
  {
    name: 'clear expired rows',
    everyMs: MINUTE_MS,
    async run({ database }, signal) {
      for (const table of EXPIRING) await clearExpired(database, table, signal);
    },
  },
  MAIL_JOB,
  MONEY_JOB,
  RECONCILE_JOB,
  ...IMPORT_JOBS,
  ...ACCOUNT_JOBS,
  ...WEBHOOK_JOBS,
];
