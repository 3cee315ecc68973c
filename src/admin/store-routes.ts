import Type from 'typebox';
import { NoSuchThing } from '../errors.ts';
import { deleteStore, importOneRow } from '../importing/edits.ts';
import { storeColumns } from '../importing/export.ts';
import { FIELDS, type Field } from '../importing/fields.ts';
import { MEANINGS } from '../importing/meanings.ts';
import { readStores } from '../locations/store.ts';
import type { Services } from '../protocol/services.ts';
import { type AdminRoute, adminRoute } from './route.ts';

const StoreColumns = Type.Object(
  Object.fromEntries(
    (Object.keys(FIELDS.stores) as Field[]).map((field) => [
      field,
      Type.Optional(Type.String({ maxLength: 100_000, description: MEANINGS[field] })),
    ]),
  ),
  { additionalProperties: false, description: 'Columns of the store sheet. Those left out stay as they are.' },
);

async function storeView({ database }: Services, id: string | undefined): Promise<object> {
  const store = (await readStores(database.read)).find((each) => each.id === id);
  if (!store) throw new NoSuchThing('There is no such store.');
  return { store, columns: storeColumns(store) };
}

export const STORE_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_stores',
    summary: 'Lists the stores.',
    scope: 'catalog',
    method: 'GET',
    path: '/stores',
    run: async ({ services }) => ({ stores: await readStores(services.database.read) }),
  }),
  adminRoute({
    name: 'get_store',
    summary: 'Gives a store, and the columns that put_store takes.',
    scope: 'catalog',
    method: 'GET',
    path: '/stores/{id}',
    run: ({ services, params }) => storeView(services, params.id),
  }),
  adminRoute({
    name: 'put_store',
    summary: 'Adds a store, or changes one.',
    scope: 'catalog',
    method: 'PUT',
    path: '/stores/{id}',
    body: StoreColumns,
    async run({ services, params, body }) {
      await importOneRow(services.database, 'stores', { ...body, store_code: params.id });
      await services.live.showChanges();
      return storeView(services, params.id?.trim());
    },
  }),
  adminRoute({
    name: 'delete_store',
    summary: 'Withdraws a store.',
    scope: 'catalog',
    method: 'DELETE',
    path: '/stores/{id}',
    async run({ services, params }) {
      await deleteStore(services.database, params.id as string);
      await services.live.showChanges();
      return undefined;
    },
  }),
];
