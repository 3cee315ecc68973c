import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { openToVisitors } from './accounts/demo-shoppers.ts';
import { UserError } from './errors.ts';
import { createShopper, type Shopper } from './identity/shoppers.ts';
import { importFile } from './importing/import-file.ts';
import { GUEST_PROFILE } from './protocol/discovery.ts';
import { parseSettings } from './settings/schema.ts';
import { createShopRecord, findShopRecord } from './settings/shop-record.ts';
import type { Database } from './storage/database.ts';
import { openDatabase, type StorageOptions } from './storage/open.ts';
import { bumpRevision, readRevisions } from './storage/revisions.ts';

/** Counts 1 while the demo's files are being loaded, and 2 once they are. */
const DEMO_PROGRESS = 'demo';

function demoFile(name: string): string {
  return fileURLToPath(new URL(`../demo/${name}`, import.meta.url));
}

function readYaml(name: string): unknown {
  return parse(readFileSync(demoFile(name), 'utf8'));
}

/** Makes an empty database into Valley Grocers. A sandbox that is already there is left as it is. */
export async function ensureDemo(storage: StorageOptions): Promise<void> {
  const database = await openDatabase(storage, { create: true });
  try {
    await database.write(async (tx) => {
      await database.lock(tx, DEMO_PROGRESS);
      const existing = await findShopRecord(tx);
      if (existing?.sandbox === false)
        throw new UserError('This is a real shop, so --demo was refused. Nothing was changed.');
      if (existing) return;
      const settings = parseSettings(readYaml('settings.yaml'));
      for (const platform of settings.agents.platforms) platform.document = GUEST_PROFILE;
      await createShopRecord(tx, { currency: 'USD', sandbox: true, settings });
      for (const shopper of readYaml('shoppers.yaml') as Shopper[]) {
        await openToVisitors(tx, (await createShopper(tx, shopper)).id);
      }
      await bumpRevision(tx, DEMO_PROGRESS);
    });
    // An earlier start may have been stopped half-way.
    if ((await readRevisions(database.read))(DEMO_PROGRESS) === 1) await importDemoFiles(database);
  } finally {
    await database.close();
  }
}

async function importDemoFiles(database: Database): Promise<void> {
  for (const kind of ['stores', 'products', 'inventory'] as const) {
    const { problems } = await importFile(database, { kind, path: demoFile(`${kind}.csv`), delta: true });
    if (problems.length > 0) throw new Error(`The demo's ${kind} did not load: ${JSON.stringify(problems[0])}`);
  }
  await database.write((tx) => bumpRevision(tx, DEMO_PROGRESS));
}
