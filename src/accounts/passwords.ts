import { scrypt } from 'node:crypto';
import { UserError } from '../errors.ts';
import { randomSecret, sameSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';

declare module '../storage/database.ts' {
  interface Tables {
    passwords: {
      shopper_id: string;
      hash: string;
      /** Whether the holder of this password has shown that the shopper's e-mail address is theirs. */
      email_verified: number;
    };
  }
}

export const MIN_PASSWORD_LENGTH = 8;
const MAX_PASSWORD_LENGTH = 256;

/** scrypt's N, r and p: one of OWASP's settings, which takes 32 MB. Each hash names its own. */
const COST = '32768:8:3';

export interface StoredPassword {
  hash: string;
  isEmailVerified: boolean;
}

function derive(password: string, cost: string, salt: string): Promise<string> {
  const [N, r, p] = cost.split(':').map(Number);
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose an accented letter.
    scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
      error ? reject(error) : resolve(['scrypt', cost, salt, key.toString('base64url')].join('$')),
    );
  });
}

export async function hashNewPassword(password: string): Promise<string> {
  if (password.length < MIN_PASSWORD_LENGTH || password.length > MAX_PASSWORD_LENGTH) {
    throw new UserError(`Choose a password of ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`);
  }
  return derive(password, COST, randomSecret());
}

/** Takes as long when there is no hash, so that the time does not tell who has an account. */
export async function matchesPassword(password: string, hash = ''): Promise<boolean> {
  const [, cost = COST, salt = ''] = hash.split('$');
  return password.length <= MAX_PASSWORD_LENGTH && sameSecret(await derive(password, cost, salt), hash);
}

export async function findPassword(sql: Sql, shopperId: string): Promise<StoredPassword | undefined> {
  const row = await sql.selectFrom('passwords').selectAll().where('shopper_id', '=', shopperId).executeTakeFirst();
  return row && { hash: row.hash, isEmailVerified: row.email_verified === 1 };
}

export async function savePassword(tx: Sql, shopperId: string, password: StoredPassword): Promise<void> {
  const values = { hash: password.hash, email_verified: Number(password.isEmailVerified) };
  await tx
    .insertInto('passwords')
    .values({ shopper_id: shopperId, ...values })
    .onConflict((conflict) => conflict.column('shopper_id').doUpdateSet(values))
    .execute();
}

/** Says whether that is still the shopper's password, and keeps it so until the commit. */
export async function holdPassword(tx: Sql, shopperId: string, hash: string): Promise<boolean> {
  const query = tx.selectFrom('passwords').select('hash').where('shopper_id', '=', shopperId).forUpdate();
  return (await query.executeTakeFirst())?.hash === hash;
}

export async function setEmailVerified(tx: Sql, shopperId: string, isVerified: boolean): Promise<void> {
  await tx
    .updateTable('passwords')
    .set({ email_verified: Number(isVerified) })
    .where('shopper_id', '=', shopperId)
    .execute();
}

/** Anyone can sign up with any address. Until it is verified, the address says nothing of who holds the account. */
export async function hasUnverifiedEmail(sql: Sql, shopperId: string): Promise<boolean> {
  return (await findPassword(sql, shopperId))?.isEmailVerified === false;
}
