import { NoSuchThing } from '../errors.ts';
import { digest, randomSecret } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';
import { hasOwner, lockStaff, readMember, type StaffMember } from './members.ts';

declare module '../storage/database.ts' {
  interface Tables {
    staff_links: {
      hash: string;
      /** Empty for a link that creates the first owner. */
      staff_id: string | null;
      expires_at: number;
    };
  }
}

export const LINK_DAYS = 3;
export const WELCOME_PATH = '/admin/welcome';

async function createLink(tx: Sql, url: string, staffId: string | null): Promise<string> {
  const secret = randomSecret(24);
  const row = { hash: digest(secret), staff_id: staffId, expires_at: Date.now() + LINK_DAYS * DAY_MS };
  await tx.insertInto('staff_links').values(row).execute();
  return `${url}${WELCOME_PATH}/${secret}`;
}

export async function dropStaffLinks(tx: Sql, staffId: string): Promise<void> {
  await tx.deleteFrom('staff_links').where('staff_id', '=', staffId).execute();
}

/** A link with which a member of staff chooses a password, once. It replaces their earlier one. */
export async function passwordLink(tx: Sql, url: string, staffId: string): Promise<string> {
  await lockStaff(tx);
  await dropStaffLinks(tx, staffId);
  return createLink(tx, url, staffId);
}

/** While the shop has no owner, a link that creates one. Each node prints its own, and the first that is used wins. */
export function firstOwnerLink(database: Database, url: string): Promise<string | undefined> {
  return database.write(async (tx) => ((await hasOwner(tx)) ? undefined : createLink(tx, url, null)));
}

/** Whose link it is: nobody's yet, if it creates the owner. Throws for one that no longer works. */
export async function holderOfLink(sql: Sql, secret: string): Promise<StaffMember | undefined> {
  const links = sql.selectFrom('staff_links').select('staff_id').where('hash', '=', digest(secret));
  const link = await links.where('expires_at', '>', Date.now()).executeTakeFirst();
  if (link?.staff_id) return readMember(sql, link.staff_id);
  if (link && !(await hasOwner(sql))) return undefined;
  throw new NoSuchThing(
    'This link has been used or has expired. Ask an owner for a new one, or run "ucp-grocer staff link" on the server.',
  );
}
