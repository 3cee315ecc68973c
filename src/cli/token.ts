import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import { issueAccessToken } from '../identity/access-tokens.ts';
import { createShopper, findShopperByEmail, isEmail } from '../identity/shoppers.ts';
import { ALL_SCOPES } from '../ucp.ts';
import { repeatable, type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addTokenCommand(program: Command): void {
  shopCommand(program, 'token')
    .description("print a shopper's access token, good for an hour, for trying the API")
    .argument('<email>', 'the shopper; one that is new is created, with nothing saved')
    .addOption(repeatable('--scope <scope>', 'give only this scope (default: all)', ALL_SCOPES))
    .action(async (email: string, options: ShopOptions & { scope?: string[] }) => {
      if (!isEmail(email)) throw new UserError(`"${email}" is not an e-mail address.`);
      const token = await withDatabase(options, (database) =>
        database.write(async (tx) => {
          const known = await findShopperByEmail(tx, email);
          if (!known) console.error(`There was no shopper ${email}, so one was created, with nothing saved.`);
          const shopper = known ?? (await createShopper(tx, { email }));
          return issueAccessToken(tx, shopper.id, options.scope ?? ALL_SCOPES);
        }),
      );
      console.log(token);
    });
}
