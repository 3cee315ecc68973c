import { Conflict, UserError } from '../errors.ts';
import { createShopper, findShopperByEmail, isEmail, normalEmail, type Shopper } from '../identity/shoppers.ts';
import { canSendMail } from '../outbox/mail.ts';
import { digest, sameSecret } from '../secrets.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { endAllAccess } from './grants.ts';
import { dropLinks, findLink, queueLink } from './mailed-links.ts';
import {
  findPassword,
  hashNewPassword,
  hasUnverifiedEmail,
  holdPassword,
  matchesPassword,
  type StoredPassword,
  savePassword,
  setEmailVerified,
} from './passwords.ts';
import { endSessionsOf, startSession } from './sessions.ts';
import { type Attempt, forgive, throttle } from './throttle.ts';

export const RESETS_UNAVAILABLE = 'Password resets are unavailable, because this shop cannot send e-mail yet.';

export interface Visitor {
  /** The network address, as throttles count it. */
  address: string;
  /** What an earlier sign-in left in this browser. */
  browserMark?: string;
}

export interface SignedIn {
  session: string;
  browserMark?: string;
}

export interface Login {
  email: string;
  password: string;
}

/** Only a browser that has signed in with the current password can hold this, as the hash's salt is secret. */
function markOf(passwordHash: string): string {
  return digest(`browser ${passwordHash}`);
}

function hasSignedIn({ browserMark = '' }: Visitor, passwordHash: string): boolean {
  return sameSecret(browserMark, markOf(passwordHash));
}

async function enter(tx: Sql, shopperId: string, passwordHash: string): Promise<SignedIn> {
  return { session: await startSession(tx, shopperId), browserMark: markOf(passwordHash) };
}

/** A password from before the shop had a login of its own counts for nothing. */
export async function passwordInUse(
  { database, deployment }: Runtime,
  id: string,
): Promise<StoredPassword | undefined> {
  return deployment.loginIssuer ? undefined : findPassword(database.read, id);
}

function checkedEmail(text: string): string {
  const email = normalEmail(text);
  if (!isEmail(email)) throw new UserError('Enter an e-mail address, such as name@example.com.');
  return email;
}

/** Gives nothing when the address has an account already. Whoever reads its mail is then sent a way in. */
export async function signUp(runtime: Runtime, visitor: Visitor, login: Login): Promise<SignedIn | undefined> {
  const { database } = runtime;
  const email = checkedEmail(login.email);
  await throttle(runtime, ['signUps', visitor.address]);
  const hash = await hashNewPassword(login.password);
  const signedIn = await database.write(async (tx) => {
    await database.lock(tx, `email ${email}`);
    if (await findShopperByEmail(tx, email)) return undefined;
    const { id } = await createShopper(tx, { email });
    await savePassword(tx, id, { hash, isEmailVerified: false });
    if (canSendMail(runtime)) await queueLink(tx, id, 'verify');
    return enter(tx, id, hash);
  });
  if (signedIn) return signedIn;
  if (!canSendMail(runtime)) throw new Conflict('That address has an account already. Sign in, or contact the shop.');
  await requestReset(runtime, visitor, email);
  return undefined;
}

/** Runs `work` in one transaction if the password is right, and throws if it is not. */
export async function withPassword<T>(
  runtime: Runtime,
  visitor: Visitor,
  login: Login,
  work: (tx: Sql, shopperId: string, passwordHash: string) => Promise<T>,
): Promise<T> {
  const { database } = runtime;
  const email = checkedEmail(login.email);
  const shopper = await findShopperByEmail(database.read, email);
  const hash = shopper && (await findPassword(database.read, shopper.id))?.hash;
  // The shopper's own browsers are counted apart, so that no stranger's guesses can lock them out.
  const attempts: Attempt[] =
    hash && hasSignedIn(visitor, hash)
      ? [['passwordFromOnePlace', email, markOf(hash)]]
      : [
          ['signIns', visitor.address],
          ['passwordFromOnePlace', email, visitor.address],
          ['passwordFromAnywhere', email],
        ];
  await throttle(runtime, ...attempts);
  const wrong = new UserError('The e-mail address or the password is not right.');
  if (!(await matchesPassword(login.password, hash)) || !shopper || !hash) throw wrong;
  return database.write(async (tx) => {
    if (!(await holdPassword(tx, shopper.id, hash))) throw wrong;
    await forgive(tx, attempts);
    return work(tx, shopper.id, hash);
  });
}

export function signIn(runtime: Runtime, visitor: Visitor, login: Login): Promise<SignedIn> {
  return withPassword(runtime, visitor, login, enter);
}

/** Signs out the shopper's other browsers. Linked agents stay. */
export async function changePassword(
  runtime: Runtime,
  visitor: Visitor,
  login: Login,
  next: string,
): Promise<SignedIn> {
  await throttle(runtime, ['resets', visitor.address]);
  const hash = await hashNewPassword(next);
  return withPassword(runtime, visitor, login, async (tx, shopperId) => {
    await savePassword(tx, shopperId, { hash, isEmailVerified: !(await hasUnverifiedEmail(tx, shopperId)) });
    await endSessionsOf(tx, shopperId);
    await dropLinks(tx, shopperId, 'reset');
    return enter(tx, shopperId, hash);
  });
}

/** Answers alike whether or not the address has an account. */
export async function requestReset(runtime: Runtime, visitor: Visitor, givenEmail: string): Promise<void> {
  if (!canSendMail(runtime)) throw new UserError(RESETS_UNAVAILABLE);
  const email = checkedEmail(givenEmail);
  await throttle(runtime, ['resets', visitor.address], ['mailToOneAddress', 'reset', email]);
  await runtime.database.write(async (tx) => {
    const shopper = await findShopperByEmail(tx, email);
    if (shopper) await queueLink(tx, shopper.id, 'reset');
  });
}

/**
 * Whether the account may be another person's than the reader of its mail: its address was never confirmed, and this
 * browser has never signed in to it. Neither must then get the other's addresses or orders.
 */
export async function mayBeAnothers(sql: Sql, visitor: Visitor, shopperId: string): Promise<boolean> {
  const password = await findPassword(sql, shopperId);
  return password?.isEmailVerified === false && !hasSignedIn(visitor, password.hash);
}

/** Ends all other access. An account that `mayBeAnothers` makes way for an empty one. Nothing for a dead link. */
export async function resetPassword(
  { database }: Runtime,
  visitor: Visitor,
  { token, password }: { token: string; password: string },
  deleteShopper: (tx: Sql, id: string) => Promise<void>,
): Promise<SignedIn | undefined> {
  const link = await findLink(database.read, 'reset', token);
  if (!link) return undefined;
  const hash = await hashNewPassword(password);
  return database.write(async (tx) => {
    await database.lock(tx, `email ${link.email}`);
    let id = link.shopperId;
    if (!(await findLink(tx, 'reset', token)) || !(await dropLinks(tx, id, 'reset'))) return undefined;
    if (await mayBeAnothers(tx, visitor, id)) {
      await deleteShopper(tx, id);
      id = (await createShopper(tx, { email: link.email })).id;
    }
    await savePassword(tx, id, { hash, isEmailVerified: true });
    await endAllAccess(tx, id);
    return enter(tx, id, hash);
  });
}

export async function requestVerification(runtime: Runtime, shopper: Shopper): Promise<void> {
  if (!canSendMail(runtime)) throw new UserError('This shop cannot send e-mail yet.');
  await throttle(runtime, ['mailToOneAddress', 'verify', shopper.email ?? '']);
  await runtime.database.write((tx) => queueLink(tx, shopper.id, 'verify'));
}

/**
 * Needs the link and the account's own session. With the link alone, someone who had signed up with another's address
 * would be verified when its owner, or a mail scanner, opened the link.
 */
export async function verifyEmail(tx: Sql, shopper: Shopper, token: string): Promise<boolean> {
  if ((await findLink(tx, 'verify', token))?.shopperId !== shopper.id) return false;
  await setEmailVerified(tx, shopper.id, true);
  return dropLinks(tx, shopper.id, 'verify');
}
