import type { Job } from '../shop/runtime.ts';
import type { Expiring } from '../storage/expiry.ts';
import { runDueFeeds } from './feeds.ts';

export const IMPORT_EXPIRING: Expiring[] = [
  ['imports', 'id'],
  ['uploads', 'id'],
  ['upload_chunks', 'id'],
];

export const IMPORT_JOBS: Job[] = [{ name: 'run feeds', everyMs: 2000, run: runDueFeeds }];
