import { hashNewPassword, matchesPassword } from '../accounts/passwords.ts';
import { type Attempt, forgive, throttle } from '../accounts/throttle.ts';
import { UserError } from '../errors.ts';
import { normalEmail } from '../identity/shoppers.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { validator } from '../validation.ts';
import { recordChange } from './audit.ts';
import { dropStaffLinks, holderOfLink } from './links.ts';
import { actorOf, addMember, findStaffRow, lockStaff, memberOfRow, StaffDetails, type StaffMember } from './members.ts';
import { startStaffSession } from './sessions.ts';

// Each function here gives the secret of a new session.

export interface StaffLogin {
  email: string;
  password: string;
  /** The network address, as throttles count it. */
  address: string;
}

const validDetails = validator(StaffDetails);

async function withPassword(
  runtime: Runtime,
  { email, password, address }: StaffLogin,
  work: (tx: Sql, member: StaffMember) => Promise<string>,
): Promise<string> {
  const account = `staff ${normalEmail(email)}`;
  const attempts: Attempt[] = [
    ['signIns', address],
    ['passwordFromOnePlace', account, address],
    ['passwordFromAnywhere', account],
  ];
  await throttle(runtime, ...attempts);
  const hash = (await findStaffRow(runtime.database.read, email))?.password_hash ?? undefined;
  const wrong = new UserError('The e-mail address or the password is not right.');
  if (!(await matchesPassword(password, hash))) throw wrong;
  return runtime.database.write(async (tx) => {
    // The password may have been changed while it was being checked.
    await lockStaff(tx);
    const row = await findStaffRow(tx, email);
    if (!row || row.password_hash !== hash) throw wrong;
    await forgive(tx, attempts);
    return work(tx, memberOfRow(row));
  });
}

/** Signs out their other browsers. */
async function setPassword(tx: Sql, member: StaffMember, hash: string): Promise<string> {
  await tx.updateTable('staff').set({ password_hash: hash }).where('id', '=', member.id).execute();
  await tx.deleteFrom('staff_sessions').where('staff_id', '=', member.id).execute();
  await dropStaffLinks(tx, member.id);
  await recordChange(tx, { actor: actorOf(member), action: 'set_password', detail: '' });
  return startStaffSession(tx, member.id);
}

export function signInStaff(runtime: Runtime, login: StaffLogin): Promise<string> {
  return withPassword(runtime, login, (tx, { id }) => startStaffSession(tx, id));
}

export async function changeStaffPassword(runtime: Runtime, login: StaffLogin, next: string): Promise<string> {
  const hash = await hashNewPassword(next);
  return withPassword(runtime, login, (tx, member) => setPassword(tx, member, hash));
}

/** The name and the address count only for the link that creates the owner. */
export async function takeUpLink(
  { database }: Runtime,
  secret: string,
  { name, email, password }: { name?: string; email?: string; password: string },
): Promise<string> {
  await holderOfLink(database.read, secret);
  const hash = await hashNewPassword(password);
  return database.write(async (tx) => {
    await lockStaff(tx);
    const holder = await holderOfLink(tx, secret);
    return setPassword(tx, holder ?? (await addMember(tx, validDetails({ name, email, role: 'owner' }))), hash);
  });
}
