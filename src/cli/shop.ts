import type { Command } from 'commander';
import type { ConnectOptions } from '../agent/connect.ts';
import { printable } from '../agent/printable.ts';
import type { CartReply, Trip, Wishes } from '../agent/shopping-trip.ts';
import { formatMoney } from '../money.ts';
import { shopCommand } from './options.ts';

export function addShopCommand(program: Command): void {
  shopCommand(program, 'shop')
    .description('shop at any UCP server as an agent does, and print the cart')
    .argument('<url>', "the shop's address")
    .argument('<items...>', 'ingredients or recipe lines, each in quotes')
    .option('--store <id>', 'pick up at this store')
    .option('--postal-code <code>', 'deliver to this postal code')
    .option('--pickup', 'pick up at the saved store, or at the one nearest to --postal-code')
    .option('--token <token>', 'act as the shopper whose token this is')
    .option('--profile <url>', "the agent profile to name (default: the shop's guest profile, else one on loopback)")
    .option('--json', 'print the cart as the shop gave it')
    .action(
      async (url: string, items: string[], options: ConnectOptions & Omit<Wishes, 'items'> & { json?: boolean }) => {
        const [{ withShop }, { goShopping }] = await Promise.all([
          import('../agent/connect.ts'),
          import('../agent/shopping-trip.ts'),
        ]);
        const trip = await withShop(url, options, (client) => goShopping(client, { ...options, items }));
        console.log(options.json ? JSON.stringify(trip, null, 2) : printable(receipt(trip)));
        if (!trip.cart) process.exitCode = 1;
      },
    );
}

function receipt({ destination, notSold, cart, messages }: Trip): string {
  const notes = [
    ...notSold.map((item) => `Not sold here: ${item}`),
    ...messages.map(({ content }) => `Note: ${content}`),
  ];
  const ending = cart ? cart.continue_url && `Open the cart: ${cart.continue_url}` : 'No cart was made.';
  return [destination, cart && table(cart), notes.join('\n'), ending].filter(Boolean).join('\n\n');
}

function table({ line_items, totals, currency }: CartReply): string {
  const rows = [
    ...line_items.map(({ item, quantity, totals: own }) => ({
      label: `${quantity} x ${item.title}`,
      amount: own.at(-1)?.amount ?? 0,
    })),
    ...totals
      .filter(({ type }) => type !== 'subtotal' || totals.length > 2)
      .map(({ type, display_text, amount }) => ({ label: display_text ?? type, amount })),
  ];
  const width = Math.max(...rows.map(({ label }) => label.length));
  return rows
    .map(({ label, amount }) => `  ${label.padEnd(width)}  ${formatMoney(amount, currency).padStart(9)}`)
    .join('\n');
}
