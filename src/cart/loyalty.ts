import { error, type Message, warning } from '../messages.ts';
import { namespaceOf, type Shop } from '../shop/shop.ts';
import type { Visit } from '../shop/visit.ts';
import { CAPABILITY } from '../ucp.ts';

function claimOf(shop: Shop): string {
  return shop.settings.loyalty.claim ?? `${namespaceOf(shop)}.loyalty`;
}

/** Membership comes from the linked account alone. A claim to it is checked against that, and never changes a price. */
export function eligibilityMessages({ shop, shopper }: Visit, claims: string[] = []): Message[] {
  return claims.flatMap((claim, index) => {
    const path = `$.context.eligibility[${index}]`;
    if (claim !== claimOf(shop))
      return [warning('eligibility_not_accepted', `This shop does not know ${claim}.`, path)];
    if (shopper?.isMember) return [];
    const content = `${shop.settings.loyalty.name} needs a member's linked account. Link one, or leave the claim out.`;
    return [error('eligibility_invalid', content, 'recoverable', path)];
  });
}

/** The loyalty extension's part of a reply. It never holds the whole member number. */
export function loyaltyView({ shop, shopper, capabilities }: Visit): object | undefined {
  if (!shopper?.isMember || !capabilities.has(CAPABILITY.loyalty)) return undefined;
  const number = shopper.memberNumber;
  const display_id = number && `****${number.length >= 8 ? number.slice(-4) : ''}`;
  return { [claimOf(shop)]: { id: 'membership', name: shop.settings.loyalty.name, provisional: false, display_id } };
}
