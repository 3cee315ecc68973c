import type { Sql } from '../database.ts';
import { createShop } from './001-shop.ts';
import { createCatalog } from './002-catalog.ts';
import { createShoppers } from './003-shoppers.ts';
import { createCarts } from './004-carts.ts';
import { createImports } from './005-imports.ts';
import { createOutbox } from './006-outbox.ts';
import { createAccounts } from './007-accounts.ts';
import { createPlatforms } from './008-platforms.ts';
import { createOrders } from './009-orders.ts';
import { createConsole } from './010-console.ts';

/** In order. A migration that has been released is never edited: add another. */
export const MIGRATIONS: Record<string, (tx: Sql) => Promise<void>> = {
  '001-shop': createShop,
  '002-catalog': createCatalog,
  '003-shoppers': createShoppers,
  '004-carts': createCarts,
  '005-imports': createImports,
  '006-outbox': createOutbox,
  '007-accounts': createAccounts,
  '008-platforms': createPlatforms,
  '009-orders': createOrders,
  '010-console': createConsole,
};
