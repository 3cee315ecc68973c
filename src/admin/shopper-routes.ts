import Type, { type Static } from 'typebox';
import { accountView, shopperView } from '../accounts/account-view.ts';
import { type ExternalLogin, ensureShopperOf, findShopperIdOf, loginIssuerOf } from '../accounts/external-logins.ts';
import { endAllAccess } from '../accounts/grants.ts';
import { applyChanges, ShopperChanges } from '../accounts/shopper-changes.ts';
import { Conflict, InvalidInput, NoSuchThing } from '../errors.ts';
import {
  createShopper,
  editShopper,
  findShopper,
  findShopperByEmail,
  isEmail,
  listShoppers,
  normalEmail,
  type Shopper,
} from '../identity/shoppers.ts';
import { deleteShopper, exportShopper } from '../privacy/shopper-data.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { LastId, pageSize } from './paging.ts';
import { type AdminRoute, adminRoute, Download, WithStatus } from './route.ts';

const CLOSED = { additionalProperties: false };
const Email = Type.String({ description: 'An address that you have verified.' });
const Saved = Type.Object({ id: Type.String(), email: Type.Optional(Type.String()), ...ShopperChanges.properties });

const Account = Type.Object({
  ...Saved.properties,
  email_verified: Type.Optional(Type.Boolean({ description: 'For an account with a password here.' })),
  logins: Type.Array(Type.Object({ issuer: Type.String(), subject: Type.String() })),
  agents: Type.Array(
    Type.Object({
      client_id: Type.String(),
      name: Type.String(),
      verified: Type.Boolean(),
      scopes: Type.Array(Type.String()),
      linked_at: Type.String({ format: 'date-time' }),
      renewed_at: Type.String({ format: 'date-time' }),
    }),
  ),
});

export type ShopperAccount = Static<typeof Account>;
export type ShopperList = { shoppers: Static<typeof Saved>[]; has_more: boolean };

async function requireShopper(sql: Sql, id = ''): Promise<Shopper> {
  const shopper = await findShopper(sql, id);
  if (!shopper) throw new NoSuchThing('There is no such shopper.');
  return shopper;
}

async function change({ live }: Runtime, tx: Sql, id: string, changes: ShopperChanges): Promise<object> {
  await editShopper(tx, id, (details) => applyChanges(live.current, details, changes));
  return accountView(tx, await requireShopper(tx, id));
}

function checkedEmail(given: string): string {
  if (!isEmail(normalEmail(given))) throw new InvalidInput('$.email', 'must be an e-mail address.');
  return normalEmail(given);
}

function loginOf({ deployment }: Runtime, subject = ''): ExternalLogin {
  const issuer = loginIssuerOf(deployment);
  if (!issuer) throw new Conflict('This shop has no login of its own. Serve it with --login-issuer, or use /shoppers.');
  if (!/^.{1,255}$/s.test(subject)) throw new InvalidInput('$.path.subject', 'must have 1 to 255 characters.');
  return { issuer, subject };
}

export const SHOPPER_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_shoppers',
    summary: 'Lists shoppers, the oldest first, or finds one by e-mail address.',
    scope: 'shoppers',
    method: 'GET',
    path: '/shoppers',
    query: Type.Object(
      {
        email: Type.Optional(Type.String({ maxLength: 254 })),
        after: LastId,
        limit: pageSize({ usual: 100, most: 500 }),
      },
      CLOSED,
    ),
    reply: Type.Object({ shoppers: Type.Array(Saved), has_more: Type.Boolean() }),
    async run({ services, query: { email, after, limit = 100 } }) {
      const found = await listShoppers(services.database.read, { email, after, limit: limit + 1 });
      return { shoppers: found.slice(0, limit).map(shopperView), has_more: found.length > limit };
    },
  }),
  adminRoute({
    name: 'create_shopper',
    summary: 'Creates a shopper, who later claims the account by showing that the e-mail address is theirs.',
    scope: 'shoppers',
    method: 'POST',
    path: '/shoppers',
    body: Type.Object({ email: Email, ...ShopperChanges.properties }, CLOSED),
    reply: Account,
    run: ({ services, body }) =>
      services.database.write(async (tx) => {
        const email = checkedEmail(body.email);
        await services.database.lock(tx, `email ${email}`);
        const holder = await findShopperByEmail(tx, email);
        if (holder) throw new Conflict(`The shopper ${holder.id} has that e-mail address already.`);
        return new WithStatus(201, await change(services, tx, (await createShopper(tx, { email })).id, body));
      }),
  }),
  adminRoute({
    name: 'get_shopper',
    summary: 'Gives a shopper, with their logins and linked agents.',
    scope: 'shoppers',
    method: 'GET',
    path: '/shoppers/{id}',
    reply: Account,
    run: async ({ services: { database }, params }) =>
      accountView(database.read, await requireShopper(database.read, params.id)),
  }),
  adminRoute({
    name: 'update_shopper',
    summary: "Sets a shopper's name, membership, addresses or stores. What is left out stays as it is.",
    scope: 'shoppers',
    method: 'PATCH',
    path: '/shoppers/{id}',
    body: ShopperChanges,
    reply: Account,
    run: ({ services, params, body }) =>
      services.database.write((tx) => change(services, tx, params.id as string, body)),
  }),
  adminRoute({
    name: 'delete_shopper',
    summary: "Deletes a shopper's account, and takes their personal data out of their orders.",
    scope: 'shoppers',
    method: 'DELETE',
    path: '/shoppers/{id}',
    async run({ services, params }) {
      await services.database.write(async (tx) => deleteShopper(tx, (await requireShopper(tx, params.id)).id));
      return undefined;
    },
  }),
  adminRoute({
    name: 'export_shopper',
    summary: 'Gives all that the shop holds on a shopper, as a JSON file.',
    scope: 'shoppers',
    method: 'GET',
    path: '/shoppers/{id}/export',
    async run({ services: { database }, params }) {
      const shopper = await requireShopper(database.read, params.id);
      return new Download(`${shopper.id}.json`, 'application/json', await exportShopper(database.read, shopper));
    },
  }),
  adminRoute({
    name: 'end_shopper_access',
    summary: 'Signs a shopper out of every browser and unlinks all their agents.',
    scope: 'shoppers',
    method: 'DELETE',
    path: '/shoppers/{id}/access',
    async run({ services, params }) {
      await services.database.write(async (tx) => endAllAccess(tx, (await requireShopper(tx, params.id)).id));
      return undefined;
    },
  }),
  adminRoute({
    name: 'get_shopper_by_login',
    summary: 'Gives the shopper whom your own login knows by this subject ("sub").',
    scope: 'shoppers',
    method: 'GET',
    path: '/logins/{subject}',
    reply: Account,
    async run({ services, params }) {
      const { read } = services.database;
      const id = await findShopperIdOf(read, loginOf(services, params.subject));
      return accountView(read, await requireShopper(read, id));
    },
  }),
  adminRoute({
    name: 'set_shopper_by_login',
    summary: 'Creates or updates the shopper of a subject at your own login. What is left out stays as it is.',
    scope: 'shoppers',
    method: 'PUT',
    path: '/logins/{subject}',
    body: Type.Object({ email: Type.Optional(Email), ...ShopperChanges.properties }, CLOSED),
    reply: Account,
    run: ({ services, params, body, note }) =>
      services.database.write(async (tx) => {
        const email = body.email === undefined ? undefined : checkedEmail(body.email);
        const id = await ensureShopperOf(services.database, tx, loginOf(services, params.subject), email);
        const holder = email && (await findShopperByEmail(tx, email));
        if (holder && holder.id !== id) throw new Conflict(`The shopper ${holder.id} has that e-mail address already.`);
        // Not the subject, which may be an e-mail address and would outlive the account.
        note(id);
        return change(services, tx, id, body);
      }),
  }),
];
