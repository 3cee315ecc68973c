import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const SECRET_KEY = 'sk_test_standIn';
const WEBHOOK_SECRET = 'whsec_standIn';

/** The card errors of Stripe's own test tokens. */
const DECLINES = {
  tok_chargeDeclined: { code: 'card_declined', message: 'Your card was declined.' },
  tok_threeDSecureRequired: {
    code: 'authentication_required',
    message: 'This payment required an authentication action.',
  },
};

function refuse(status, code, message = code, type = 'invalid_request_error'): never {
  throw { status, error: { type, code, message } };
}

/**
 * The part of Stripe's API that the shop calls, with the states, refusals and idempotency that its reference gives.
 * `after[name]` runs once a call has taken effect and before it is answered; if it throws, the connection is cut.
 */
export async function startStripe() {
  const objects = new Map();
  const usedTokens = new Set();
  const replies = new Map();
  const after: any = {};
  const all = (prefix) => [...objects.values()].filter(({ id }) => id.startsWith(prefix));
  const get = (id) => objects.get(id) ?? refuse(404, 'resource_missing');
  const add = (prefix, fields) => {
    const id = `${prefix}_${randomUUID().replaceAll('-', '')}`;
    return objects.set(id, { id, ...fields }).get(id);
  };
  const inState = (id, ...states) =>
    states.includes(get(id).status) ? get(id) : refuse(400, 'payment_intent_unexpected_state');
  const newIntent = (amount, currency, capture_method, checkout_id) =>
    amount >= 50
      ? add('pi', {
          amount,
          currency,
          capture_method,
          amount_received: 0,
          status: 'requires_payment_method',
          metadata: { checkout_id },
        })
      : refuse(400, 'amount_too_small');
  const authorise = (intent) =>
    Object.assign(intent, { status: intent.capture_method === 'manual' ? 'requires_capture' : 'succeeded' });

  const routes = {
    'POST payment_intents': (form) =>
      newIntent(Number(form.amount), form.currency, form.capture_method, form['metadata[checkout_id]']),
    'GET payment_intents/ID': (_, id) => get(id),
    'POST payment_methods'({ 'card[token]': token }) {
      if (usedTokens.has(token))
        refuse(400, 'token_already_used', `You cannot use a Stripe token more than once: ${token}.`);
      usedTokens.add(token);
      return add('pm', { decline: DECLINES[token] });
    },
    'POST payment_intents/ID/confirm'(form, id) {
      const intent = inState(id, 'requires_payment_method');
      const { decline } = get(form.payment_method);
      return decline ? refuse(402, decline.code, decline.message, 'card_error') : authorise(intent);
    },
    'POST payment_intents/ID/capture'(form, id) {
      const intent = inState(id, 'requires_capture');
      const amount_received = Number(form.amount_to_capture ?? intent.amount);
      if (amount_received > intent.amount) refuse(400, 'amount_too_large');
      return Object.assign(intent, { status: 'succeeded', amount_received });
    },
    'POST payment_intents/ID/cancel': (_, id) =>
      Object.assign(inState(id, 'requires_payment_method', 'requires_capture'), { status: 'canceled' }),
    'GET refunds': (form) => ({
      object: 'list',
      has_more: false,
      data: all('re_').filter((each) => each.payment_intent === form.payment_intent),
    }),
    'POST refunds'({ payment_intent, amount, 'metadata[key]': key }) {
      const earlier = all('re_').filter((each) => each.payment_intent === payment_intent);
      const left = earlier.reduce(
        (rest, each) => rest - each.amount,
        inState(payment_intent, 'succeeded').amount_received,
      );
      if (Number(amount) > left) refuse(400, 'amount_too_large');
      return add('re', { payment_intent, amount: Number(amount), status: 'succeeded', metadata: { key } });
    },
    'POST checkout/sessions'(form) {
      const minutes = (form.expires_at - Date.now() / 1000) / 60;
      if (minutes < 30 || minutes > 1440) refuse(400, 'parameter_invalid_integer');
      const session = add('cs', {
        status: 'open',
        payment_intent: null,
        form,
        metadata: { checkout_id: form['metadata[checkout_id]'] },
      });
      return Object.assign(session, { url: `${url}/pay/${session.id}` });
    },
    'GET checkout/sessions/ID': (form, id) => {
      const { payment_intent } = get(id);
      return {
        ...get(id),
        payment_intent: payment_intent && form['expand[0]'] === 'payment_intent' ? get(payment_intent) : payment_intent,
      };
    },
    'POST checkout/sessions/ID/expire': (_, id) => Object.assign(inState(id, 'open'), { status: 'expired' }),
  };

  /** What a shopper does on the hosted page. Gives the URL that they are sent back to. */
  function payOnPage(id) {
    const session = inState(id, 'open');
    const { form } = session;
    const [amount, currency] = ['unit_amount', 'currency'].map((name) => form[`line_items[0][price_data][${name}]`]);
    const intent = newIntent(
      Number(amount),
      currency,
      form['payment_intent_data[capture_method]'],
      session.metadata.checkout_id,
    );
    Object.assign(session, { status: 'complete', payment_intent: authorise(intent).id });
    return form.success_url;
  }

  function answer(name, id, form, { authorization, 'idempotency-key': key }) {
    const run = () => {
      try {
        if (authorization !== `Bearer ${SECRET_KEY}`) refuse(401, 'invalid_api_key');
        return {
          status: 200,
          body: JSON.stringify((routes[name] ?? (() => refuse(404, 'resource_missing')))(form, id)),
        };
      } catch ({ status = 500, error }) {
        return { status, body: JSON.stringify({ error }) };
      }
    };
    if (!key) return run();
    if (!replies.has(key)) replies.set(key, run());
    return replies.get(key);
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const id = /(pi|cs)_\w+/.exec(pathname)?.[0];
    if (pathname.startsWith('/pay/')) {
      if (request.method === 'POST') return response.writeHead(303, { location: payOnPage(id) }).end();
      const page = `<title>Pay</title><form method="post"><button>Pay</button></form><a href="${get(id).form.cancel_url}">Back</a>`;
      return response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    }
    const name = `${request.method} ${pathname.replace('/v1/', '').replace(id, 'ID')}`;
    const form = Object.fromEntries(request.method === 'GET' ? searchParams : new URLSearchParams(await text(request)));
    const { status, body } = answer(name, id, form, request.headers as any);
    try {
      await after[name]?.();
      response.writeHead(status, { 'content-type': 'application/json' }).end(body);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  return {
    after,
    payOnPage,
    forgetKeys: () => replies.clear(),
    intents: () => all('pi_'),
    sessions: () => all('cs_'),
    refunds: () => all('re_'),
    deployment: {
      stripeSecretKey: SECRET_KEY,
      stripePublishableKey: 'pk_test_standIn',
      stripeWebhookSecret: WEBHOOK_SECRET,
      stripeApiUrl: url,
    },
    /** Sends an event, signed as Stripe's guide to webhooks describes. Gives the status. */
    async notify(shopUrl, type, object, { secret = WEBHOOK_SECRET, age = 0 } = {}) {
      const body = JSON.stringify({ id: 'evt_1', object: 'event', type, data: { object } });
      const time = Math.floor(Date.now() / 1000) - age;
      const signature = `t=${time},v1=${createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')}`;
      const headers = { 'content-type': 'application/json; charset=utf-8', 'stripe-signature': signature };
      return (await fetch(`${shopUrl}/webhooks/stripe`, { method: 'POST', headers, body })).status;
    },
  };
}

export function googlePay(id = `tok_${randomUUID().slice(0, 8)}`) {
  const credential = { type: 'PAYMENT_GATEWAY', token: JSON.stringify({ id, object: 'token' }) };
  return { payment: { instruments: [{ id: 'pay_1', handler_id: 'google_pay', type: 'card', credential }] } };
}
