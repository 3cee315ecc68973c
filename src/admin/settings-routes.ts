import Type from 'typebox';
import { Conflict } from '../errors.ts';
import { SettingsSchema } from '../settings/schema.ts';
import { readShopRecord, replaceSettings, SETTINGS_REVISION } from '../settings/shop-record.ts';
import { differences } from '../staff/differences.ts';
import { bumpRevision } from '../storage/revisions.ts';
import { type AdminRoute, adminRoute, versionOf } from './route.ts';

export const SETTINGS_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'get_settings',
    summary: "Gives the shop's business settings.",
    scope: 'settings',
    method: 'GET',
    path: '/settings',
    reply: SettingsSchema,
    isVersioned: true,
    run: async ({ services }) => (await readShopRecord(services.database.read)).settings,
  }),
  adminRoute({
    name: 'change_settings',
    summary: 'Replaces the top-level settings that the body names. The others stay.',
    scope: 'settings',
    method: 'PATCH',
    path: '/settings',
    body: Type.Object({}, { description: 'Settings, in the form that get_settings gives.' }),
    reply: SettingsSchema,
    query: Type.Object({
      if_version: Type.Optional(
        Type.String({
          description:
            'The ETag that get_settings gave, without its quotes. The change is refused if the settings have changed since.',
        }),
      ),
    }),
    async run({ services, query, body, note }) {
      const settings = await services.database.write(async (tx) => {
        // Takes the lock, so that nothing changes between the look and the write.
        await bumpRevision(tx, SETTINGS_REVISION);
        const before = (await readShopRecord(tx)).settings;
        if (query.if_version !== undefined && query.if_version !== versionOf(before)) {
          throw new Conflict('The settings have been changed meanwhile. Look at them again, then repeat your change.');
        }
        const after = await replaceSettings(tx, body);
        note(differences(before, after).join(' · ') || 'no difference');
        return after;
      });
      await services.live.refresh();
      return settings;
    },
  }),
];
