import type { Visit } from '../../shop/visit.ts';
import { CAPABILITY } from '../../ucp.ts';
import type { OperationContext } from '../operation.ts';

/** The visit with the platform that it came through, for operations on things that have an owner. */
export function visitThrough({ visit, caller }: Pick<OperationContext<unknown>, 'visit' | 'caller'>): Visit {
  const { profile, isVerified, isApproved } = caller;
  const webhookUrl = profile.entry(CAPABILITY.order)?.config?.webhook_url;
  const isUsable = typeof webhookUrl === 'string' && webhookUrl.length <= 2000;
  const { shop, now, shopper, capabilities } = visit;
  const platform = { url: profile.url, isVerified, isApproved, webhookUrl: isUsable ? webhookUrl : undefined };
  return { shop, now, shopper, capabilities, platform, platformHandlers: profile.document.ucp.payment_handlers };
}
