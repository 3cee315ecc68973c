import Type from 'typebox';
import { NoSuchThing } from '../errors.ts';
import { ADMIN_SCOPES, createAdminKey, listAdminKeys, revokeAdminKey } from '../identity/admin-keys.ts';
import { isoTime } from '../time.ts';
import { type AdminRoute, adminRoute } from './route.ts';

export const KEY_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_admin_keys',
    summary: 'Lists the keys of this API, without their secrets.',
    scope: 'staff',
    method: 'GET',
    path: '/keys',
    async run({ services }) {
      const keys = await listAdminKeys(services.database.read);
      return { keys: keys.map(({ createdAt, ...key }) => ({ ...key, created_at: isoTime(createdAt) })) };
    },
  }),
  adminRoute({
    name: 'create_admin_key',
    summary: 'Creates a key of this API. Its secret is given only this once.',
    scope: 'staff',
    method: 'POST',
    path: '/keys',
    body: Type.Object({
      name: Type.String({ minLength: 1, maxLength: 100 }),
      scopes: Type.Array(Type.Enum(ADMIN_SCOPES), { minItems: 1, uniqueItems: true }),
    }),
    run: ({ services, body }) => services.database.write((tx) => createAdminKey(tx, body.name, body.scopes)),
  }),
  adminRoute({
    name: 'revoke_admin_key',
    summary: 'Ends a key at once, on every node.',
    scope: 'staff',
    method: 'DELETE',
    path: '/keys/{id}',
    async run({ services, params }) {
      const wasThere = await services.database.write((tx) => revokeAdminKey(tx, params.id as string));
      if (!wasThere) throw new NoSuchThing('There is no key with that id.');
      return undefined;
    },
  }),
];
