import { once } from 'node:events';
import { Agent, createServer, request as forward, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { BenchShop } from '../../bench/support/bench-shop.ts';
import { freePort } from '../../test/support/postgres.ts';
import type { ServerProcess } from '../../test/support/processes.ts';

/** Nodes of one shop behind a round-robin proxy, which repeats nothing and has no memory of who went where. */
export class Fleet {
  readonly nodes: { port: number; process: ServerProcess }[] = [];
  readonly #shop: BenchShop;
  readonly #proxy: Server;
  #turn = 0;

  private constructor(shop: BenchShop) {
    this.#shop = shop;
    const agent = new Agent({ keepAlive: true });
    this.#proxy = createServer({ keepAliveTimeout: 0 }, (request, response) => {
      const port = this.nodes[this.#turn++ % this.nodes.length]?.port;
      if (!port) return void response.destroy();
      const { method, url: path, headers } = request;
      const onward = forward({ host: '127.0.0.1', port, method, path, headers, agent }, (answer) => {
        pipeline(answer, response.writeHead(answer.statusCode as number, answer.headers), () => {});
      });
      request.pipe(onward.on('error', () => response.destroy()));
    });
  }

  static async use<T>(shop: BenchShop, work: (fleet: Fleet) => Promise<T>): Promise<T> {
    const fleet = new Fleet(shop);
    await once(fleet.#proxy.listen(0, '127.0.0.1'), 'listening');
    shop.env.UCP_GROCER_PUBLIC_URL = fleet.url;
    return work(fleet).finally(() => fleet.#proxy.close().closeAllConnections());
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#proxy.address() as AddressInfo).port}`;
  }

  async startNode(): Promise<void> {
    const port = await freePort();
    this.nodes.push({ port, process: await this.#shop.serve([], port) });
  }

  /** `kill -9`, of the oldest. */
  async killNode(): Promise<void> {
    await this.nodes.shift()?.process.stop('SIGKILL');
  }
}
