import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { pick } from '../../bench/support/random.ts';
import type { Call, Client, Payload } from './client.ts';
import { eventually, keepUp } from './drill.ts';
import { type Credentials, ITEMS, STORE } from './shop.ts';

const PATIENCE_MS = 1000;
const BUYER = { first_name: 'Ada', last_name: 'Quill', email: 'ada@example.com', phone_number: '+17735550100' };

export function paymentBy(handlerId: string): object {
  const credential = { type: 'token', token: 'success_token' };
  return { payment: { instruments: [{ id: 'card', handler_id: handlerId, type: 'card', credential }] } };
}

/** Takes a new checkout as far as payment. Gives it, with the input that made it ready. */
export async function readyCheckout(
  call: (call: Call) => Promise<Payload>,
  basket: object,
): Promise<{ checkout: Payload; input: object }> {
  const method = { type: 'pickup', selected_destination_id: STORE };
  const details = { ...basket, buyer: BUYER, fulfillment: { methods: [method] } };
  const created = await call({ name: 'create_checkout', input: details });
  const { id, groups } = created.fulfillment.methods[0];
  const chosen = { id: groups[0].id, selected_option_id: groups[0].options.at(-1).id };
  const input = { ...details, fulfillment: { methods: [{ ...method, id, groups: [chosen] }] } };
  const checkout = await call({ name: 'update_checkout', id: created.id, input });
  assert.equal(checkout.status, 'ready_for_complete', JSON.stringify(checkout.messages));
  return { checkout, input };
}

/** Agents that fill carts and place orders, and staff who pack them, through any outage. They keep what they are told. */
export class Shoppers {
  readonly client: Client;
  /** The lines of each cart, by its id. */
  readonly carts = new Map<string, unknown>();
  /** By the order's id. */
  readonly orders = new Map<string, { checkoutId: string; total: number }>();
  /** Checkouts whose payment was cut short, and which have no order yet. */
  readonly unsettled = new Set<string>();
  readonly #paying: Promise<void>[] = [];
  readonly #credentials: Credentials;
  readonly #random: () => number;

  constructor(client: Client, credentials: Credentials, random: () => number) {
    this.client = client;
    this.#credentials = credentials;
    this.#random = random;
  }

  /** Shops for as long as `work` takes. */
  async shopDuring(work: () => Promise<unknown>, atOnce = 8): Promise<void> {
    let isOn = true;
    const working = work().finally(() => {
      isOn = false;
    });
    const both = [
      working,
      keepUp(
        atOnce,
        () => isOn,
        () => this.shopOnce(),
      ),
    ];
    // A failure must not end the drill while `work` is still starting servers.
    await Promise.allSettled(both);
    await Promise.all(both);
  }

  /** Waits for a random moment that is under load, however slow the machine: after up to `calls` more have succeeded. */
  async someMoment(calls: number): Promise<void> {
    const succeeded = (): number => this.client.statuses.get(200) ?? 0;
    const target = succeeded() + this.#random() * calls;
    await eventually(() => assert(succeeded() > target, 'No call succeeds.'));
    await sleep(this.#random() * 100);
  }

  async shopOnce(): Promise<void> {
    const { id } = await this.call({ name: 'create_cart', input: this.#basket() });
    this.carts.set(id, (await this.call({ name: 'update_cart', id, input: this.#basket() })).line_items);
    const { checkout } = await readyCheckout((call) => this.call(call), this.#basket());
    // The repeat of a payment that was cut short waits for that one's end. The load must go on meanwhile.
    const paying = this.#pay(checkout.id);
    this.#paying.push(paying);
    await Promise.race([paying, sleep(PATIENCE_MS)]);
  }

  /** Looks again at each payment that was cut short, and pays anew where it came to nothing. */
  async settle(): Promise<void> {
    await Promise.all(this.#paying);
    for (const id of [...this.unsettled]) {
      const checkout = await this.call({ name: 'get_checkout', id });
      await (checkout.status.startsWith('complete') ? this.#pack(checkout) : this.#pay(id));
    }
  }

  call(call: Call): Promise<Payload> {
    const transport = pick(this.#random, ['mcp', 'rest'] as const);
    return this.client.insist({ ...call, key: randomUUID(), token: this.#credentials.token, transport });
  }

  async #pay(id: string): Promise<void> {
    this.unsettled.add(id);
    await this.#pack(await this.call({ name: 'complete_checkout', id, input: paymentBy('bank') }));
  }

  /** Staff mark the order ready, which has its payment captured. */
  async #pack({ id, status, order, totals }: Payload): Promise<void> {
    if (status !== 'completed') return;
    this.orders.set(order.id, { checkoutId: id, total: totalOf(totals) });
    this.unsettled.delete(id);
    const answer = await this.client.persist({
      method: 'POST',
      path: `/admin/api/orders/${order.id}/status`,
      headers: { authorization: `Bearer ${this.#credentials.adminKey}` },
      body: '{"status":"ready"}',
    });
    assert.equal(answer.status, 200, answer.text);
  }

  #basket(): object {
    const line_items = ITEMS.map((id) => ({ item: { id }, quantity: pick(this.#random, [1, 2, 3, 4, 5]) }));
    return { line_items, context: { location: STORE } };
  }
}

export function totalOf(totals: { type: string; amount: number }[]): number {
  return totals.find(({ type }) => type === 'total')?.amount as number;
}
