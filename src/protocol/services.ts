import { EventEmitter } from 'node:events';
import { ensureSigningKey } from '../identity/signing-keys.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { FinishedCalls } from './finished-calls.ts';
import { ProfileCache } from './profile-cache.ts';
import { RateLimits } from './rate-limits.ts';

/** Everything that a way in needs in order to run an operation. */
export interface Services extends Runtime {
  readonly profiles: ProfileCache;
  readonly limits: RateLimits;
  readonly calls: FinishedCalls;
}

export async function createServices(runtime: Runtime): Promise<Services> {
  await ensureSigningKey(runtime.database);
  return {
    ...runtime,
    profiles: new ProfileCache(runtime.outbound),
    limits: new RateLimits(runtime),
    calls: new EventEmitter(),
  };
}
