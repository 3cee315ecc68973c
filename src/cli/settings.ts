import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { parse, stringify, YAMLError } from 'yaml';
import { InvalidInput, UserError } from '../errors.ts';
import type { Settings } from '../settings/schema.ts';
import { readShopRecord, replaceSettings } from '../settings/shop-record.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';

export function addSettingsCommand(program: Command): void {
  const settings = program.command('settings').description("read and change the business's settings, as YAML");

  shopCommand(settings, 'export')
    .description('print every setting')
    .action(async (options: ShopOptions) => {
      const shop = await withDatabase(options, (database) => readShopRecord(database.read));
      process.stdout.write(stringify(shop.settings, { lineWidth: 120 }));
    });

  shopCommand(settings, 'import')
    .description('replace the top-level settings that a file names; the others stay')
    .argument('<file>', 'YAML, or - for standard input')
    .action(async (file: string, options: ShopOptions) => {
      try {
        const given = parse(readFileSync(file === '-' ? 0 : file, 'utf8')) as Partial<Settings>;
        await withDatabase(options, (database) => database.write((tx) => replaceSettings(tx, given)));
      } catch (error) {
        if (!(error instanceof YAMLError || error instanceof InvalidInput)) throw error;
        throw new UserError(`${error.message.replace(/^\$\./, '').replace(/^\$/, 'The file')}\nNothing was changed.`);
      }
      console.log('The settings were saved. Running servers use them within a second.');
    });
}
