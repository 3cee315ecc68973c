import { signResponse } from '../signatures/sign.ts';
import type { Services } from './services.ts';

/** The replies that a platform may later need as evidence of a purchase. */
export function hasSignedReply(operation: string | undefined): boolean {
  return operation === 'complete_checkout' || operation === 'get_order';
}

/** The headers that sign a JSON reply. The body must go out as it is given here. */
export function replySignature({ database }: Services, status: number, json: string): Promise<Record<string, string>> {
  return signResponse(database.read, status, { 'content-type': 'application/json; charset=utf-8' }, json);
}
