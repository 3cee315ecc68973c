import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import {
  ADMIN_SCOPES,
  type AdminScope,
  createAdminKey,
  listAdminKeys,
  revokeAdminKey,
} from '../identity/admin-keys.ts';
import { repeatable, type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addAdminKeyCommand(program: Command): void {
  const keys = program.command('admin-key').description('manage the keys of the admin API');

  shopCommand(keys, 'create')
    .description('print a new key; it is shown only this once')
    .argument('[name]', 'what the key is for', 'admin')
    .addOption(repeatable('--scope <scope>', 'give only this scope (default: all)', ADMIN_SCOPES))
    .action(async (name: string, options: ShopOptions & { scope?: AdminScope[] }) => {
      const scopes = options.scope ?? ADMIN_SCOPES;
      const key = await withDatabase(options, (database) => database.write((tx) => createAdminKey(tx, name, scopes)));
      console.error(`Created ${key.id} with the scopes ${scopes.join(', ')}.`);
      console.log(key.secret);
    });

  shopCommand(keys, 'list')
    .description('list the keys, without their secrets')
    .action(async (options: ShopOptions) => {
      for (const key of await withDatabase(options, (database) => listAdminKeys(database.read))) {
        console.log([key.id, new Date(key.createdAt).toISOString(), key.scopes.join(','), key.name].join('  '));
      }
    });

  shopCommand(keys, 'revoke')
    .description('end a key at once, on every node')
    .argument('<id>', 'as "admin-key list" shows it')
    .action(async (id: string, options: ShopOptions) => {
      const wasThere = await withDatabase(options, (database) => database.write((tx) => revokeAdminKey(tx, id)));
      if (!wasThere) throw new UserError('There is no key with that id. See "ucp-grocer admin-key list".');
      console.log(`Revoked ${id}.`);
    });
}
