import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { IANAZone } from 'luxon';
import { UserError } from '../errors.ts';
import { countryCode } from '../locations/places.ts';
import { parseSettings } from '../settings/schema.ts';
import { createShopRecord, type ShopRecord } from '../settings/shop-record.ts';
import { openDatabase, placeOf } from '../storage/open.ts';
import { prepareDemo, type ShopOptions, shopCommand, storageOptions } from './options.ts';

interface InitOptions extends ShopOptions {
  name?: string;
  currency: string;
  country: string;
  timeZone: string;
  sandbox?: boolean;
}

export function addInitCommand(program: Command): void {
  shopCommand(program, 'init')
    .description('create a shop')
    .option('--name <name>', 'the name that shoppers see')
    .option('--currency <code>', 'ISO 4217; it cannot be changed later', 'USD')
    .option('--country <code>', 'ISO 3166-1', 'US')
    .option('--time-zone <zone>', 'IANA, for stores that give none', Intl.DateTimeFormat().resolvedOptions().timeZone)
    .option('--sandbox', 'make a shop for testing; it can never become a real one')
    .action(init);
}

async function init(options: InitOptions): Promise<void> {
  if (options.demo) {
    await prepareDemo(options);
    console.log('The demo shop is ready. Serve it with: ucp-grocer serve --demo');
    return;
  }
  const shop = describeShop({ ...options, name: options.name ?? (await askName()) });
  const storage = storageOptions(options);
  const database = await openDatabase(storage, { create: true });
  await database.write((tx) => createShopRecord(tx, shop)).finally(() => database.close());
  const { name, country, time_zone } = shop.settings;
  const where = options.data ? ` --data ${options.data}` : '';
  console.log(`Created the ${shop.sandbox ? 'sandbox' : 'shop'} "${name}" in ${placeOf(storage)} (${shop.currency}, ${country}, ${time_zone}).

Next:
  ucp-grocer import stores FILE${where}
  ucp-grocer import products FILE${where}
  ucp-grocer serve${where}

Agents assume delivery. Until a store has "Delivery postal codes" or a "Delivery radius" in the
stores file, a request for delivery is priced for pickup at the nearest store, with a warning.`);
}

async function askName(): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question("The shop's name: ").finally(() => terminal.close());
  return answer.trim() || undefined;
}

function describeShop(options: InitOptions): ShopRecord {
  const currency = options.currency.toUpperCase();
  if (!Intl.supportedValuesOf('currency').includes(currency)) {
    throw new UserError(`"${options.currency}" is not an ISO 4217 currency code, such as USD or EUR.`);
  }
  const country = countryCode(options.country);
  if (!country) throw new UserError(`"${options.country}" is not a country code, such as US or GB.`);
  if (!IANAZone.isValidZone(options.timeZone)) {
    throw new UserError(`"${options.timeZone}" is not an IANA time zone, such as America/Chicago.`);
  }
  const settings = parseSettings({ name: options.name, country, time_zone: options.timeZone });
  return { currency, sandbox: options.sandbox ?? false, settings };
}
