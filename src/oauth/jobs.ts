import { releaseUnlinkedClients } from '../accounts/clients.ts';
import { LINK_MAIL_JOB } from '../accounts/mailed-links.ts';
import type { Job } from '../shop/runtime.ts';
import type { Expiring } from '../storage/expiry.ts';
import { HOUR_MS } from '../time.ts';

export const ACCOUNT_JOBS: Job[] = [
  LINK_MAIL_JOB,
  {
    name: 'release unlinked clients',
    everyMs: HOUR_MS,
    run: ({ database }) => database.write(releaseUnlinkedClients),
  },
];

export const ACCOUNT_EXPIRING: Expiring[] = [
  ['access_tokens', 'hash'],
  ['mailed_links', 'hash'],
  ['oauth_clients', 'id'],
  ['oauth_grants', 'id'],
  ['oauth_records', 'key'],
  ['shopper_sessions', 'hash'],
  ['throttles', 'key'],
];
