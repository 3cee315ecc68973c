import type { Shopper } from '../identity/shoppers.ts';
import { byPreference } from '../locations/saved-places.ts';
import type { Sql } from '../storage/database.ts';
import { isoTime } from '../time.ts';
import { loginsOf } from './external-logins.ts';
import { linkedAgents } from './grants.ts';
import { findPassword } from './passwords.ts';

/** What is saved for a shopper, in the names of the admin API and of exports. */
export function shopperView(shopper: Shopper): object {
  return {
    id: shopper.id,
    email: shopper.email,
    first_name: shopper.firstName,
    last_name: shopper.lastName,
    phone: shopper.phone,
    is_member: shopper.isMember,
    member_number: shopper.memberNumber,
    addresses: byPreference(shopper.addresses).map(({ id, name, address, preferred = false }) => ({
      id,
      name,
      address,
      preferred,
    })),
    stores: byPreference(shopper.stores).map(({ id, preferred = false }) => ({ id, preferred })),
  };
}

/** With how the shopper signs in, and who may act for them. */
export async function accountView(sql: Sql, shopper: Shopper): Promise<object> {
  return {
    ...shopperView(shopper),
    email_verified: (await findPassword(sql, shopper.id))?.isEmailVerified,
    logins: await loginsOf(sql, shopper.id),
    agents: (await linkedAgents(sql, shopper.id)).map(({ client, scopes, linkedAt, usedAt }) => ({
      client_id: client.id,
      name: client.metadata.client_name,
      verified: client.isVerified,
      scopes,
      linked_at: isoTime(linkedAt),
      renewed_at: isoTime(usedAt),
    })),
  };
}
