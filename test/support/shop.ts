import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, inject, onTestFinished } from 'vitest';
import { type RunningServer, startServer } from '../../src/app.ts';
import { ensureDemo } from '../../src/demo.ts';
import type { Deployment } from '../../src/deployment.ts';
import { issueAccessToken } from '../../src/identity/access-tokens.ts';
import { ADMIN_SCOPES, createAdminKey } from '../../src/identity/admin-keys.ts';
import { createShopper, findShopperByEmail } from '../../src/identity/shoppers.ts';
import { importFile } from '../../src/importing/import-file.ts';
import { parseSettings } from '../../src/settings/schema.ts';
import { createShopRecord, replaceSettings } from '../../src/settings/shop-record.ts';
import { openDatabase } from '../../src/storage/open.ts';
import { ALL_SCOPES } from '../../src/ucp.ts';
import { Agent } from './agent.ts';
import { createDatabase } from './postgres.ts';
import { CLI, type RunOptions, runCli, startProcess } from './processes.ts';

export const CLARK = 'loc_valley_grocers_chicago_clark';
export const HALSTED = 'loc_valley_grocers_chicago_halsted';

/** Whether this run of the suite is the one on PostgreSQL. */
export const onPostgres = Boolean(inject('postgresUrl'));

/** An empty folder, with an empty database in the PostgreSQL run, and the built command pointed at them. */
export class Storage {
  readonly #servers = [];

  constructor(
    readonly dataDir: string,
    readonly databaseUrl?: string,
  ) {}

  static async create() {
    const databaseUrl = onPostgres ? await createDatabase(inject('postgresUrl')) : undefined;
    return new Storage(mkdtempSync(join(tmpdir(), 'ucp-grocer-test-')), databaseUrl);
  }

  /** Writes a file in the folder, and gives its path. */
  file(name, content) {
    writeFileSync(join(this.dataDir, name), content);
    return join(this.dataDir, name);
  }

  /** With `databaseUrl` in the environment, these tell a command where the shop is. */
  get flags() {
    return this.databaseUrl ? [] : ['--data', this.dataDir];
  }

  #options(options: RunOptions = {}) {
    return { ...options, env: { UCP_GROCER_DATABASE_URL: this.databaseUrl, ...options.env } };
  }

  cli(args: string[], options?: RunOptions) {
    return runCli([...args, ...this.flags], this.#options(options));
  }

  /** A server in a process of its own, on a free port unless `args` name one. */
  async serve(args: string[] = [], options?: RunOptions) {
    const server = await startProcess([CLI, 'serve', '--port', '0', ...args, ...this.flags], this.#options(options));
    this.#servers.push(server);
    return server;
  }

  async remove() {
    await Promise.all(this.#servers.map((server) => server.stop('SIGKILL')));
    rmSync(this.dataDir, { recursive: true, force: true });
  }
}

export interface ShopOptions {
  /** The text of each file. With none at all, and no `empty`, the shop is the demo. */
  stores?: string;
  products?: string;
  inventory?: string;
  empty?: boolean;
  sandbox?: boolean;
  currency?: string;
  settings?: object;
  /** Rate limits are off unless this turns them on. */
  deployment?: Partial<Deployment>;
}

/** A shop that is served from the test's own process. */
export class TestShop {
  readonly url: string;
  readonly agent: Agent;

  constructor(
    readonly storage: Storage,
    readonly server: RunningServer,
  ) {
    this.url = `http://127.0.0.1:${server.port}`;
    this.agent = new Agent(this.url, { profile: `${server.url}/.well-known/ucp-agent` });
  }

  get database() {
    return this.server.services.database;
  }

  /** Waits until the server shows all that has been committed. */
  refresh() {
    return this.server.services.live.refresh();
  }

  /** Imports a file that must load whole. */
  async load(kind, text, options = {}) {
    const report = await importFile(this.database, { kind, path: this.storage.file(`${kind}.csv`, text), ...options });
    if (report.problems.length > 0) throw new Error(JSON.stringify(report.problems));
    await this.refresh();
  }

  /** Replaces the top-level settings that are given. */
  async configure(settings) {
    await this.database.write((tx) => replaceSettings(tx, settings));
    await this.refresh();
  }

  /** A shopper's token. A new shopper is created with `details`. */
  token(email, { scopes = ALL_SCOPES as string[], ...details } = {}) {
    return this.database.write(async (tx) => {
      const shopper = (await findShopperByEmail(tx, email)) ?? (await createShopper(tx, { email, ...details }));
      return issueAccessToken(tx, shopper.id, scopes);
    });
  }

  /** A function that calls the admin API with a new key. Objects are sent, and JSON is read, as JSON. */
  async admin(scopes = ADMIN_SCOPES) {
    const { secret } = await this.database.write((tx) => createAdminKey(tx, 'test', scopes));
    return async (method, path, body?) => {
      const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
      const headers = { authorization: `Bearer ${secret}`, ...(!isRaw && { 'content-type': 'application/json' }) };
      const response = await fetch(`${this.url}/admin/api${path}`, {
        method,
        headers,
        body: isRaw ? body : JSON.stringify(body),
      });
      const isJson = response.headers.get('content-type')?.includes('json');
      return {
        status: response.status,
        headers: response.headers,
        body: await (isJson ? response.json() : response.text()),
      };
    };
  }

  async stop() {
    await this.server.close();
    await this.storage.remove();
  }
}

export async function startShop(options: ShopOptions = {}) {
  const { sandbox = true, currency = 'USD', settings, deployment } = options;
  const storage = await Storage.create();
  const kinds = ['stores', 'products', 'inventory'].filter((kind) => options[kind]);
  if (kinds.length === 0 && !options.empty) await ensureDemo(storage);
  else {
    const database = await openDatabase(storage, { create: true });
    await database.write((tx) => createShopRecord(tx, { currency, sandbox, settings: parseSettings({}) }));
    await database.close();
  }
  const server = await startServer({ ...storage, port: 0, logLevel: 'error', rateLimit: false, ...deployment });
  const shop = new TestShop(storage, server);
  if (settings) await shop.configure(settings);
  for (const kind of kinds) await shop.load(kind, options[kind]);
  return shop;
}

/** One shop for all the tests of a file, or of a `describe`. What is returned stands for it once they run. */
export function useShop(options: ShopOptions = {}): TestShop {
  let shop: TestShop;
  beforeAll(async () => {
    shop = await startShop(options);
  });
  afterAll(() => shop?.stop());
  return new Proxy({} as TestShop, { get: (_, name) => shop[name] });
}

/** A shop, or an empty storage, for the running test alone. */
export async function shopForTest(options: ShopOptions = {}) {
  const shop = await startShop(options);
  onTestFinished(() => shop.stop());
  return shop;
}

export async function storageForTest() {
  const storage = await Storage.create();
  onTestFinished(() => storage.remove());
  return storage;
}
