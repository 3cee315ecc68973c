import { Argument, type Command, InvalidArgumentError } from 'commander';
import { UserError } from '../errors.ts';
import { createPlatformKey, listPlatformKeys, revokePlatformKey } from '../identity/platform-keys.ts';
import { isLoopbackHost } from '../outbound.ts';
import type { Platform } from '../settings/agents.ts';
import { readShopRecord, replaceSettings, SETTINGS_REVISION } from '../settings/shop-record.ts';
import type { Sql } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

const CHANGES = [
  { name: 'approve', status: 'approved', description: 'trust a platform whenever it proves who it is' },
  { name: 'block', status: 'blocked', description: 'refuse every call that names a platform' },
  { name: 'reset', status: undefined, description: 'take back an approval or a block' },
] as const;

export function checkProfileUrl(text: string): string {
  const url = URL.parse(text);
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopbackHost(url.hostname))) return text.trim();
  throw new InvalidArgumentError('Give an HTTPS URL, such as https://platform.example/.well-known/ucp.');
}

function profileArgument(): Argument {
  return new Argument('<profile>', "the URL of the platform's UCP profile, as it sends it").argParser(checkProfileUrl);
}

async function setStatus(tx: Sql, profile: string, status: Platform['status']): Promise<void> {
  // This takes the lock that keeps other changes of the settings out until we have written ours.
  await bumpRevision(tx, SETTINGS_REVISION);
  const { agents } = (await readShopRecord(tx)).settings;
  const entries = agents.platforms.filter((platform) => platform.profile === profile);
  if (entries.length === 0 && !status)
    throw new UserError('That platform is not listed. See "ucp-grocer platform list".');
  const document = entries.findLast((platform) => platform.document)?.document;
  const others = agents.platforms.filter((platform) => !entries.includes(platform));
  const platforms = status || document ? [...others, { profile, status, document }] : others;
  await replaceSettings(tx, { agents: { ...agents, platforms } });
}

export function addPlatformCommand(program: Command): void {
  const platform = program.command('platform').description('approve or block agent platforms, and give them API keys');

  for (const { name, status, description } of CHANGES) {
    shopCommand(platform, name)
      .description(description)
      .addArgument(profileArgument())
      .action(async (profile: string, options: ShopOptions) => {
        await withDatabase(options, (database) => database.write((tx) => setStatus(tx, profile, status)));
        console.log(`${profile} is ${status ?? 'neither approved nor blocked'}.`);
      });
  }

  shopCommand(platform, 'list')
    .description('list the platforms in the settings, and the API keys without their secrets')
    .action((options: ShopOptions) =>
      withDatabase(options, async ({ read }) => {
        for (const { profile, status = 'listed' } of (await readShopRecord(read)).settings.agents.platforms) {
          console.log(`${profile}  ${status}`);
        }
        for (const key of await listPlatformKeys(read)) {
          console.log(`${key.platform}  API key ${key.id}  ${new Date(key.created_at).toISOString()}`);
        }
      }),
    );

  shopCommand(platform, 'create-key')
    .description('print a new key for the X-API-Key header; it is shown only this once')
    .addArgument(profileArgument())
    .action(async (profile: string, options: ShopOptions) => {
      const key = await withDatabase(options, (database) => database.write((tx) => createPlatformKey(tx, profile)));
      console.error(`Created ${key.id} for ${profile}.`);
      console.log(key.secret);
    });

  shopCommand(platform, 'revoke-key')
    .description('end an API key at once, on every node')
    .argument('<id>', 'as "platform list" shows it')
    .action(async (id: string, options: ShopOptions) => {
      const wasThere = await withDatabase(options, (database) => database.write((tx) => revokePlatformKey(tx, id)));
      if (!wasThere) throw new UserError('There is no key with that id. See "ucp-grocer platform list".');
      console.log(`Revoked ${id}.`);
    });
}
