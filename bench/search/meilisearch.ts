import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from '../../test/support/presence.ts';
import type { BenchRequest } from '../support/load.ts';
import type { SourceProduct } from '../support/shop-files.ts';
import { type Engine, stripQuantities } from './engines.ts';

const PROGRAM = process.env.MEILISEARCH ?? findProgram(['meilisearch']);
const HEADERS = { 'content-type': 'application/json' };
const BATCH_SIZE = 50_000;

/** Tuned for groceries: among equal matches, the title with the fewest words comes first. */
const SETTINGS = {
  searchableAttributes: ['title', 'product_type'],
  filterableAttributes: ['sold_out_at'],
  rankingRules: ['words', 'typo', 'proximity', 'words_in_title:asc', 'exactness'],
  stopWords: ['and', 'of', 'or', 'the', 'with'],
};

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A Meilisearch of the benchmark's own, on loopback, with analytics and request logs off. */
export class Meilisearch {
  readonly url: string;
  readonly child: ChildProcess;

  private constructor(program: string, folder: string, port: number) {
    this.url = `http://127.0.0.1:${port}`;
    const flags = ['--http-addr', `127.0.0.1:${port}`, '--no-analytics', '--log-level', 'OFF'];
    this.child = spawn(program, flags, { cwd: mkdtempSync(join(folder, 'meilisearch-')), stdio: 'ignore' });
  }

  /** Lets `work` use one that holds the products. Gives nothing where Meilisearch is not installed. */
  static async use<T>(
    folder: string,
    products: Iterable<SourceProduct>,
    work: (server: Meilisearch) => Promise<T>,
  ): Promise<T | undefined> {
    if (!PROGRAM)
      return void console.log('\nLeft out: Meilisearch, since it is not on PATH and MEILISEARCH is not set.');
    const server = new Meilisearch(PROGRAM, folder, await freePort());
    const closed = once(server.child, 'close');
    try {
      await server.#load(products);
      return await work(server);
    } finally {
      server.child.kill('SIGKILL');
      await closed;
    }
  }

  request(query: string, options: object): BenchRequest {
    const body = JSON.stringify({ q: stripQuantities(query), ...options });
    return { method: 'POST', path: '/indexes/products/search', headers: HEADERS, body };
  }

  readonly engine: Engine = async (queries) => {
    const ids: (string | undefined)[] = [];
    for (const query of queries) {
      const request = this.request(query, { limit: 1 });
      const { hits } = (await (await fetch(this.url + request.path, request)).json()) as { hits: SourceProduct[] };
      ids.push(hits[0]?.id);
    }
    return ids;
  };

  async #load(products: Iterable<SourceProduct>): Promise<void> {
    while (!(await fetch(`${this.url}/health`).catch(() => undefined))?.ok) {
      if (this.child.exitCode !== null) throw new Error('Meilisearch ended before it was ready.');
      await sleep(50);
    }
    await this.#task('PATCH', 'settings', SETTINGS);
    let batch: object[] = [];
    for (const product of products) {
      if (batch.push({ ...product, words_in_title: product.title.split(' ').length }) < BATCH_SIZE) continue;
      await this.#task('POST', 'documents?primaryKey=id', batch);
      batch = [];
    }
    await this.#task('POST', 'documents?primaryKey=id', batch);
  }

  async #task(method: string, path: string, input: object): Promise<void> {
    const request = { method, headers: HEADERS, body: JSON.stringify(input) };
    const { taskUid } = (await (await fetch(`${this.url}/indexes/products/${path}`, request)).json()) as {
      taskUid?: number;
    };
    for (; ; await sleep(100)) {
      const task = (await (await fetch(`${this.url}/tasks/${taskUid}`)).json()) as { status?: string };
      if (task.status === 'succeeded') return;
      if (task.status !== 'enqueued' && task.status !== 'processing') throw new Error(JSON.stringify(task));
    }
  }
}
