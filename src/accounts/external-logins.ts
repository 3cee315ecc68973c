import type { Deployment } from '../deployment.ts';
import { UserError } from '../errors.ts';
import { changeEmail, createShopper, findShopperByEmail, isEmail, normalEmail } from '../identity/shoppers.ts';
import { isLoopbackHost } from '../outbound.ts';
import type { Database, Sql } from '../storage/database.ts';
import { hasUnverifiedEmail } from './passwords.ts';

declare module '../storage/database.ts' {
  interface Tables {
    external_logins: { issuer: string; subject: string; shopper_id: string };
  }
}

/** Someone whom the grocer's own OpenID Connect provider knows. A subject means nothing at another issuer. */
export interface ExternalLogin {
  issuer: string;
  subject: string;
}

/** The provider at which shoppers sign in, where that is not this server. */
export function loginIssuerOf({ loginIssuer, loginClientId }: Deployment): string | undefined {
  if (!loginIssuer && !loginClientId) return undefined;
  if (!loginIssuer || !loginClientId)
    throw new UserError('Your own login needs both --login-issuer and --login-client-id.');
  const url = URL.parse(loginIssuer);
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopbackHost(url.hostname))) return url.href;
  throw new UserError(`--login-issuer must be an HTTPS URL unless it is on loopback, not "${loginIssuer}".`);
}

export async function findShopperIdOf(sql: Sql, { issuer, subject }: ExternalLogin): Promise<string | undefined> {
  const logins = sql.selectFrom('external_logins').select('shopper_id').where('issuer', '=', issuer);
  return (await logins.where('subject', '=', subject).executeTakeFirst())?.shopper_id;
}

/** Whether the account may be taken for that of whoever shows the issuer that its address is theirs. */
async function isFreeToJoin(sql: Sql, issuer: string, shopperId: string): Promise<boolean> {
  if (await hasUnverifiedEmail(sql, shopperId)) return false;
  return !(await loginsOf(sql, shopperId)).some((login) => login.issuer === issuer);
}

/**
 * The id of the login's shopper, who is created if need be. A new login joins the account that has its e-mail address
 * only if both sides have verified that address and no other login has the account.
 */
export async function ensureShopperOf(
  database: Database,
  tx: Sql,
  login: ExternalLogin,
  verifiedEmail: string | undefined,
): Promise<string> {
  const email = verifiedEmail && isEmail(verifiedEmail) ? normalEmail(verifiedEmail) : undefined;
  await database.lock(tx, `subject ${login.subject}`);
  if (email) await database.lock(tx, `email ${email}`);
  const holder = email ? await findShopperByEmail(tx, email) : undefined;
  let id = await findShopperIdOf(tx, login);
  if (!id) {
    const joins = holder && (await isFreeToJoin(tx, login.issuer, holder.id));
    id = joins ? holder.id : (await createShopper(tx, {})).id;
    await tx
      .insertInto('external_logins')
      .values({ ...login, shopper_id: id })
      .execute();
  }
  if (email && !holder) await changeEmail(tx, id, email);
  return id;
}

export function loginsOf(sql: Sql, shopperId: string): Promise<ExternalLogin[]> {
  return sql.selectFrom('external_logins').select(['issuer', 'subject']).where('shopper_id', '=', shopperId).execute();
}
