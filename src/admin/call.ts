import type { Readable } from 'node:stream';
import type { Services } from '../protocol/services.ts';
import { recordChange } from '../staff/audit.ts';
import { inBrief } from '../staff/differences.ts';
import { checkJson } from '../validation.ts';
import type { AdminRoute } from './route.ts';

/** A call of an admin route by someone who may make it. Nothing in it has been checked yet. */
export interface AdminCall {
  actor: string;
  params: Record<string, string>;
  query: object;
  body: unknown;
  upload: Readable;
}

/** Runs a route for an admin key or for the console, and records what it changed. */
export async function callRoute(services: Services, route: AdminRoute, call: AdminCall): Promise<object | undefined> {
  const { actor, params, upload } = call;
  checkJson({ path: params, query: call.query });
  const query = route.validateQuery({ ...call.query });
  const body = route.validateBody(call.body);
  let noted: string | undefined;
  const note = (detail: string): void => {
    noted = detail;
  };
  const result = await route.run({ services, actor, params, query, body, upload, note });
  if (route.method === 'GET') return result;

  // What is sent about a shopper is personal, and must not outlive their account.
  const given = route.scope === 'shoppers' ? [] : [query, body];
  const detail = noted ?? [...Object.values(params), ...given].map(inBrief).filter(Boolean).join(' · ');
  // The change is made, so a caller that was told otherwise would make it twice.
  await services.database
    .write((tx) => recordChange(tx, { actor, action: route.name, detail }))
    .catch((error) => services.log.error({ err: error, actor, action: route.name }, 'A change was not recorded.'));
  return result;
}
