// What the drills give to `serve --extensions`: a payment handler whose records are kept outside the shop.

async function ask(action, fields) {
  const request = { method: 'POST', body: JSON.stringify(fields), signal: AbortSignal.timeout(10_000) };
  const response = await fetch(`${process.env.DRILL_BANK_URL}/${action}`, request);
  if (!response.ok) throw new Error(`The bank answered ${response.status}.`);
  return response.json();
}

/** @type {import('../../src/index.ts').Extensions} */
export default {
  paymentHandlers: [
    {
      id: 'bank',
      name: 'com.example.bank',
      version: '2026-08-25',
      title: 'Card',
      instrumentTypes: ['card'],
      processor: {
        direct: {
          open: (charge) => ask('open', charge),
          authorise: (reference) => ask('authorise', { reference }),
        },
        check: (reference, { giveUp }) => ask('check', { reference, giveUp }),
        capture: (reference, amount, key) => ask('capture', { reference, amount, key }),
        cancel: (reference) => ask('cancel', { reference }),
        refund: (reference, amount, key) => ask('refund', { reference, amount, key }),
      },
    },
  ],
};
