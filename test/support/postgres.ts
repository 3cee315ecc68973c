import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { present } from './presence.ts';

const NOBODY = 65_534;

export interface Postgres {
  url: string;
  start(): void;
  /** As a crash does: with no checkpoint. */
  halt(): void;
  remove(): void;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A throw-away server on loopback. Tests do without syncing to disk; benchmarks must not. */
export async function startPostgres({ fsync = false } = {}): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), 'ucp-grocer-postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const run = (program: string, ...args: string[]): void => {
    execFileSync(join(present.postgres as string, program), ['-D', join(folder, 'data'), ...args], {
      ...user,
      cwd: folder,
    });
  };
  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -k ${folder} -c max_connections=300 -c fsync=${fsync}`;
  const server: Postgres = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => run('pg_ctl', '-w', '-l', join(folder, 'log'), '-o', options, 'start'),
    halt: () => run('pg_ctl', '-w', '-m', 'immediate', 'stop'),
    remove() {
      server.halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  server.start();
  return server;
}

/** Gives the URL of a new, empty database on that server. */
export async function createDatabase(serverUrl: string): Promise<string> {
  const name = `shop_${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return new URL(`/${name}`, serverUrl).href;
}
