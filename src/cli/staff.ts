import { type Command, Option } from 'commander';
import { checkPublicUrl, DEFAULT_PORT, loopbackUrl } from '../deployment.ts';
import { UserError } from '../errors.ts';
import { firstOwnerLink, LINK_DAYS, passwordLink } from '../staff/links.ts';
import { findStaffRow, listStaff } from '../staff/members.ts';
import type { Database } from '../storage/database.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addStaffCommand(program: Command): void {
  const staff = program.command('staff').description('get into the console at /admin');

  shopCommand(staff, 'link')
    .description(`print a link with which to choose a new password; it works once, for ${LINK_DAYS} days`)
    .argument('[email]', 'whose password; leave it out to create the first owner')
    .addOption(new Option('--public-url <url>', 'where the shop is (default: loopback)').env('UCP_GROCER_PUBLIC_URL'))
    .action(async (email: string | undefined, options: ShopOptions & { publicUrl?: string }) => {
      const url = options.publicUrl ? checkPublicUrl(options.publicUrl) : loopbackUrl({}, DEFAULT_PORT);
      console.log(await withDatabase(options, (database) => linkFor(database, url, email)));
    });

  shopCommand(staff, 'list')
    .description('list the people who may use the console')
    .action(async (options: ShopOptions) => {
      for (const { email, role, stores } of await withDatabase(options, (database) => listStaff(database.read))) {
        console.log([email, role, ...stores].join('  '));
      }
    });
}

async function linkFor(database: Database, url: string, email: string | undefined): Promise<string> {
  const member = email ? await findStaffRow(database.read, email) : undefined;
  if (member) return database.write((tx) => passwordLink(tx, url, member.id));
  const link = email ? undefined : await firstOwnerLink(database, url);
  if (link) return link;
  const problem = email ? 'No member of staff has that address.' : 'The shop has an owner, so name an e-mail address.';
  throw new UserError(`${problem} See "ucp-grocer staff list".`);
}
