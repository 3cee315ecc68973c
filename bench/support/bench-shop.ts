import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDatabase, type Postgres, startPostgres } from '../../test/support/postgres.ts';
import { ROOT } from '../../test/support/presence.ts';
import { CLI, runCli, type ServerProcess, startProcess } from '../../test/support/processes.ts';
import { type ShopFiles, type ShopSize, writeShopFiles } from './shop-files.ts';

export type DatabaseKind = 'sqlite' | 'postgres';

/** A sandbox that is set up and served by the built command, with default durability and logging. */
export class BenchShop {
  /** In the project and not in the system's temporary folder, which may be memory and make syncing free. */
  readonly folder: string;
  readonly #env: Record<string, string | undefined> = { UCP_GROCER_RATE_LIMIT: 'off' };
  readonly #servers: ServerProcess[] = [];
  #postgres: Postgres | undefined;

  private constructor() {
    mkdirSync(join(ROOT, '.cache'), { recursive: true });
    this.folder = mkdtempSync(join(ROOT, '.cache/bench-'));
  }

  /** Lets `work` use a new, empty shop, and clears it away afterwards. */
  static async use<T>(kind: DatabaseKind, work: (shop: BenchShop) => Promise<T>): Promise<T> {
    const shop = new BenchShop();
    try {
      shop.#postgres = kind === 'postgres' ? await startPostgres({ fsync: true }) : undefined;
      shop.#env.UCP_GROCER_DATABASE_URL = shop.#postgres && (await createDatabase(shop.#postgres.url));
      await shop.cli('init', '--sandbox', '--time-zone', 'America/Chicago');
      return await work(shop);
    } finally {
      await Promise.all(shop.#servers.map((server) => server.stop('SIGKILL')));
      shop.#postgres?.remove();
      rmSync(shop.folder, { recursive: true, force: true });
    }
  }

  /** With `env`, what a command needs to find this shop. */
  get flags(): string[] {
    return this.#postgres ? [] : ['--data', this.folder];
  }

  get env(): Record<string, string | undefined> {
    return this.#env;
  }

  get postgres(): Postgres | undefined {
    return this.#postgres;
  }

  /** Runs a command that must succeed, and gives what it printed. */
  async cli(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await runCli([...args, ...this.flags], { env: this.#env });
    if (code !== 0) throw new Error(`ucp-grocer ${args.join(' ')} exited with ${code}: ${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Replaces the top-level settings that are given. */
  async configure(settings: object): Promise<void> {
    const file = join(this.folder, 'settings.json');
    writeFileSync(file, JSON.stringify(settings));
    await this.cli('settings', 'import', file);
  }

  /** Imports a 40-store chain of about 50,000 products, or a multiple of that. */
  async stock(size?: ShopSize): Promise<ShopFiles> {
    const files = await writeShopFiles(join(this.folder, 'files'), size);
    for (const kind of ['stores', 'products', 'inventory'] as const) await this.cli('import', kind, files[kind]);
    return files;
  }

  async serve(nodeFlags: string[] = [], port = 0): Promise<ServerProcess> {
    const log = openSync(join(this.folder, 'server.log'), 'a');
    const args = [...nodeFlags, CLI, 'serve', '--port', String(port), ...this.flags];
    const server = await startProcess(args, { env: this.#env }, log).finally(() => closeSync(log));
    this.#servers.push(server);
    return server;
  }
}

export function residentMegabytes(pid: number | undefined): number {
  return Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024);
}
