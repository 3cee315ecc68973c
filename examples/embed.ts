// Serves the demo shop from a program of your own, with a way to pay and a tax rule that the settings do not have.
import { ensureDemo, type PaymentHandler, startServer, type TaxQuestion, type TaxRate, type Verdict } from 'ucp-grocer';

// These two stand for your own gift card system, which must outlast the process.
const balances = new Map([['GIFT-50', 5000]]);
const payments = new Map<string, { card?: string; held: number; isCanceled?: boolean; refunds: Set<string> }>();

function verdictOn(reference: string): Verdict {
  const payment = payments.get(reference);
  if (!payment || payment.isCanceled) return { status: 'declined', reason: 'The gift card does not cover this.' };
  return { status: payment.card ? 'authorised' : 'pending' };
}

/** Keeps no more than `amount` of a payment, and puts the rest back on its card. */
function keep(reference: string, amount: number): void {
  const payment = payments.get(reference);
  if (!payment?.card || payment.held <= amount) return;
  balances.set(payment.card, (balances.get(payment.card) ?? 0) + payment.held - amount);
  payment.held = amount;
}

async function cancel(reference: string): Promise<void> {
  keep(reference, 0);
  payments.set(reference, { held: 0, isCanceled: true, refunds: new Set() });
}

const giftCard: PaymentHandler = {
  id: 'gift_card',
  name: 'com.example.gift_card',
  version: '2026-08-25',
  title: 'Gift card',
  instrumentTypes: ['gift_card'],
  processor: {
    direct: {
      async open({ key }) {
        payments.set(key, { held: 0, refunds: new Set() });
        return key;
      },
      async authorise(reference, credential, { amount }) {
        if (verdictOn(reference).status !== 'pending') return verdictOn(reference);
        const card = String((credential as { token?: unknown } | undefined)?.token);
        const balance = balances.get(card) ?? 0;
        if (balance < amount) await cancel(reference);
        else {
          balances.set(card, balance - amount);
          payments.set(reference, { card, held: amount, refunds: new Set() });
        }
        return verdictOn(reference);
      },
    },
    async check(reference, { giveUp }) {
      if (giveUp && verdictOn(reference).status === 'pending') await cancel(reference);
      return verdictOn(reference);
    },
    capture: async (reference, amount) => keep(reference, amount),
    cancel,
    async refund(reference, amount, key) {
      const payment = payments.get(reference);
      if (!payment || payment.refunds.has(key)) return;
      payment.refunds.add(key);
      keep(reference, payment.held - amount);
    },
  },
};

/** Anything else is taxed as the settings say. */
function taxRates({ item, store }: TaxQuestion): TaxRate[] | undefined {
  const isCityProduce = store.address?.address_locality === 'Chicago' && item?.category?.startsWith('Produce');
  return isCityProduce ? [{ name: 'City produce tax', millionths: 10_000 }] : undefined;
}

const storage = { dataDir: './demo-data' };
await ensureDemo(storage);
const server = await startServer({
  ...storage,
  port: Number(process.env.PORT ?? 8080),
  extensions: { paymentHandlers: [giftCard], taxRates },
});
process.once('SIGTERM', server.close).once('SIGINT', server.close);
console.log(`Open at ${server.url}`);
