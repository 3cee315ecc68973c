import { randomUUID } from 'node:crypto';
import { baskets } from '../support/baskets.ts';
import { type Arguments, operationRequest, sendAll } from '../support/requests.ts';
import { type Counter, createAll, VARIED, type Workload } from './workload.ts';

interface Checkout {
  id: string;
  status: string;
  fulfillment: { methods: { groups: { options: { id: string }[] }[] }[] };
  order: { id: string };
}

const ORDERS = 1000;
const CARD = {
  id: '1',
  handler_id: 'mock_payment_handler',
  type: 'card',
  credential: { type: 'token', token: 'success_token' },
};

/** What `create_checkout` is given: three lines at one store, and a buyer. */
export function checkoutInputs(ids: string[], count: number): object[] {
  return baskets(ids, count, 3).map((basket) => ({ ...basket, buyer: { email: 'buyer@example.com' } }));
}

function callAll({ url }: Counter, operation: string, calls: Arguments[]): Promise<Checkout[]> {
  return sendAll(
    url,
    calls.map((args) => operationRequest(url, 'rest', operation, args)),
  );
}

/** Starts checkouts, and gives the updates that choose a slot for each. */
async function slotChoices(counter: Counter, token?: string): Promise<Arguments[]> {
  const inputs = checkoutInputs(counter.ids, ORDERS);
  const started = await callAll(
    counter,
    'create_checkout',
    inputs.map((input) => ({ input, token })),
  );
  return started.flatMap(({ id, status, fulfillment }, index) => {
    // One with alcohol can be finished only in a browser.
    if (status !== 'incomplete') return [];
    // The first slot may close meanwhile.
    const slots = fulfillment.methods[0]?.groups[0]?.options.slice(1) ?? [];
    const groups = [{ selected_option_id: slots[index % slots.length]?.id }];
    return { id, token, input: { ...inputs[index], fulfillment: { methods: [{ groups }] } } };
  });
}

async function completions(counter: Counter, token?: string): Promise<Arguments[]> {
  const ready = await callAll(counter, 'update_checkout', await slotChoices(counter, token));
  return ready.map(({ id }) => ({ id, token, key: randomUUID(), input: { payment: { instruments: [CARD] } } }));
}

function fresh(counter: Counter): Promise<string[]> {
  return createAll(counter, 'create_checkout', checkoutInputs(counter.ids, VARIED));
}

export const CHECKOUTS: Workload[] = [
  {
    operation: 'create_checkout',
    detail: '3 lines',
    expect: '"slot_required"',
    calls: ({ ids }) => checkoutInputs(ids, VARIED).map((input) => ({ input })),
  },
  {
    operation: 'get_checkout',
    expect: '"slot_required"',
    calls: async (counter) => (await fresh(counter)).map((id) => ({ id })),
  },
  {
    operation: 'update_checkout',
    detail: 'choosing a slot',
    expect: '"ready_for_complete"',
    once: true,
    calls: slotChoices,
  },
  {
    operation: 'complete_checkout',
    detail: 'with the test card',
    expect: '"completed"',
    once: true,
    calls: completions,
  },
  {
    operation: 'cancel_checkout',
    expect: '"canceled"',
    once: true,
    calls: async (counter) => (await fresh(counter)).map((id) => ({ id, key: randomUUID() })),
  },
  {
    operation: 'get_order',
    expect: '"checkout_id"',
    async calls(counter) {
      const { token } = counter;
      const completed = await callAll(counter, 'complete_checkout', await completions(counter, token));
      return completed.map(({ order }) => ({ id: order.id, token }));
    },
  },
];
