import Type, { type Static } from 'typebox';
import { Conflict, InvalidInput, NoSuchThing } from '../errors.ts';
import { isEmail, normalEmail } from '../identity/shoppers.ts';
import { newId } from '../secrets.ts';
import type { Sql, Tables } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';

declare module '../storage/database.ts' {
  interface Tables {
    staff: {
      id: string;
      email: string;
      name: string;
      role: StaffMember['role'];
      stores: string;
      /** Empty until the invitation is taken up. */
      password_hash: string | null;
    };
  }
}

export const StaffDetails = Type.Object({
  name: Type.String({ minLength: 1, maxLength: 100 }),
  email: Type.String({ maxLength: 254 }),
  role: Type.Enum(['owner', 'picker']),
  stores: Type.Optional(Type.Array(Type.String(), { maxItems: 1000, description: 'Whose orders a picker works on.' })),
});

export type StaffDetails = Static<typeof StaffDetails>;

export interface StaffMember extends Required<StaffDetails> {
  id: string;
  has_password: boolean;
}

export function memberOfRow({ id, name, email, role, stores, password_hash }: Tables['staff']): StaffMember {
  return { id, name, email, role, stores: JSON.parse(stores), has_password: password_hash !== null };
}

export function worksAt({ role, stores }: StaffMember, storeId: string): boolean {
  return role === 'owner' || stores.includes(storeId);
}

/** How the record of changes names them. */
export function actorOf({ name, email }: Pick<StaffMember, 'name' | 'email'>): string {
  return `${name} (${email})`;
}

export async function listStaff(sql: Sql): Promise<StaffMember[]> {
  return (await sql.selectFrom('staff').selectAll().orderBy('role').orderBy('name').execute()).map(memberOfRow);
}

export async function readMember(sql: Sql, id: string): Promise<StaffMember> {
  const row = await sql.selectFrom('staff').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw new NoSuchThing('There is no such member of staff.');
  return memberOfRow(row);
}

export function findStaffRow(sql: Sql, email: string): Promise<Tables['staff'] | undefined> {
  return sql.selectFrom('staff').selectAll().where('email', '=', normalEmail(email)).executeTakeFirst();
}

export async function hasOwner(sql: Sql): Promise<boolean> {
  const owners = sql.selectFrom('staff').select('id').where('role', '=', 'owner');
  return Boolean(await owners.where('password_hash', 'is not', null).executeTakeFirst());
}

/** Changes to the staff run one after another, so that two owners cannot each remove the other. */
export async function lockStaff(tx: Sql): Promise<void> {
  await bumpRevision(tx, 'staff');
}

async function columnsOf(tx: Sql, id: string, details: StaffDetails): Promise<Omit<Tables['staff'], 'password_hash'>> {
  const { name, role } = details;
  const email = normalEmail(details.email);
  const stores = role === 'picker' ? (details.stores ?? []) : [];
  if (!isEmail(email)) throw new InvalidInput('$.email', 'must be an address such as name@example.com.');
  if (role === 'picker' && stores.length === 0) throw new InvalidInput('$.stores', 'must name at least one store.');
  await lockStaff(tx);
  const holder = await findStaffRow(tx, email);
  if (holder && holder.id !== id) throw new Conflict(`${holder.name} already has that e-mail address.`);
  return { id, name, email, role, stores: JSON.stringify(stores) };
}

export async function addMember(tx: Sql, details: StaffDetails): Promise<StaffMember> {
  const row = { ...(await columnsOf(tx, newId('staff'), details)), password_hash: null };
  await tx.insertInto('staff').values(row).execute();
  return memberOfRow(row);
}

export async function changeMember(tx: Sql, id: string, details: StaffDetails): Promise<StaffMember> {
  const columns = await columnsOf(tx, id, details);
  await keepingAnOwner(tx, () => tx.updateTable('staff').set(columns).where('id', '=', id).execute());
  return readMember(tx, id);
}

/** Their sessions and links go with them. */
export async function removeMember(tx: Sql, id: string): Promise<StaffMember> {
  await lockStaff(tx);
  const member = await readMember(tx, id);
  await keepingAnOwner(tx, () => tx.deleteFrom('staff').where('id', '=', id).execute());
  return member;
}

async function keepingAnOwner(tx: Sql, change: () => Promise<unknown>): Promise<void> {
  const hadOwner = await hasOwner(tx);
  await change();
  if (hadOwner && !(await hasOwner(tx))) throw new Conflict('The shop needs an owner. Add another one first.');
}
