import type { Command } from 'commander';
import { ensureSigningKey, keyInUse, listSigningKeys, rotateSigningKey } from '../identity/signing-keys.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addSigningKeyCommand(program: Command): void {
  const keys = program.command('signing-key').description('manage the keys that sign webhooks and order replies');

  shopCommand(keys, 'list')
    .description("list the keys in the shop's profile")
    .action(async (options: ShopOptions) => {
      const published = await withDatabase(options, async (database) => {
        await ensureSigningKey(database);
        return listSigningKeys(database.read);
      });
      for (const key of published) {
        const from = new Date(key.signs_from).toISOString();
        const use =
          key === keyInUse(published)
            ? `signs since ${from}`
            : key.signs_from > Date.now()
              ? `will sign from ${from}`
              : 'no longer signs';
        const until = key.published_until ? `, published until ${new Date(key.published_until).toISOString()}` : '';
        console.log(`${key.kid}  ${use}${until}`);
      }
    });

  shopCommand(keys, 'rotate')
    .description('publish a new key now, sign with it in ten minutes, and keep the old one published for seven days')
    .option('--compromised', 'withdraw all older keys at once, and sign with the new one at once')
    .action(async (options: ShopOptions & { compromised?: boolean }) => {
      const key = await withDatabase(options, (database) => rotateSigningKey(database, options));
      console.log(`Published ${key.kid}, which signs from ${new Date(key.signs_from).toISOString()}.`);
    });
}
