import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { GUEST_PROFILE } from '../../src/protocol/discovery.ts';
import type { Payload } from './client.ts';

/** Between the bank's act and its answer, which is the worst moment for the shop to die. */
const BANK_DELAY_MS = 20;

export interface Payment {
  checkoutId: string;
  amount: number;
  status: 'open' | 'authorised' | 'canceled';
  /** Amounts by idempotency key. A second key is a second capture. */
  captures: Map<string, number>;
}

/** All that a shop calls, on one loopback server: an agent's profile, its webhook receiver, and a bank. */
export class Outside {
  readonly payments = new Map<string, Payment>();
  /** The ids of the webhooks that have arrived, by order. */
  readonly webhooks = new Map<string, Set<string>>();
  /** Requests whose path starts with one of these get no answer. */
  readonly hanging = new Set<string>();
  readonly #server: Server;

  private constructor() {
    this.#server = createServer(async (request, response) => {
      const path = request.url as string;
      if ([...this.hanging].some((prefix) => path.startsWith(prefix))) return;
      const body = await json(request).catch(() => undefined);
      const answer = this.#answer(path, body, String(request.headers['webhook-id']));
      if (path.startsWith('/bank')) await sleep(BANK_DELAY_MS);
      response.writeHead(answer ? 200 : 400, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    });
  }

  static async use<T>(work: (outside: Outside) => Promise<T>): Promise<T> {
    const outside = new Outside();
    await once(outside.#server.listen(0, '127.0.0.1'), 'listening');
    return work(outside).finally(() => outside.#server.close().closeAllConnections());
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  #answer(path: string, body: Payload, webhookId: string): unknown {
    if (path.startsWith('/profile')) return this.#profile();
    // The sender died in mid-request.
    if (!body) return undefined;
    if (path.startsWith('/bank/')) return this.#bank(path.slice('/bank/'.length), body);
    this.webhooks.set(body.id, (this.webhooks.get(body.id) ?? new Set<string>()).add(webhookId));
    return {};
  }

  #profile(): object {
    const { version, capabilities } = GUEST_PROFILE.ucp;
    const order = [{ version, config: { webhook_url: `${this.url}/webhook` } }];
    return { ucp: { version, capabilities: { ...capabilities, 'dev.ucp.shopping.order': order } } };
  }

  #bank(action: string, { reference, key, amount, checkoutId, giveUp }: Payload): unknown {
    if (action === 'open') {
      if (!this.payments.has(key)) this.payments.set(key, { checkoutId, amount, status: 'open', captures: new Map() });
      return key;
    }
    const payment = this.payments.get(reference);
    if (!payment) return undefined;
    if (action === 'authorise' && payment.status === 'open') payment.status = 'authorised';
    if (action === 'cancel' || (giveUp && payment.status === 'open')) payment.status = 'canceled';
    if (action === 'capture') payment.captures.set(key, amount);
    if (payment.status === 'canceled') return { status: 'declined', reason: 'The payment was canceled.' };
    return { status: payment.status === 'open' ? 'pending' : 'authorised' };
  }
}
