// The receiving side of a hand-off, with nothing but Node. See docs/own-checkout.md.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';

const { SHOP_URL = 'http://127.0.0.1:8080', SHOP_KEY, PORT = 8090 } = process.env;
if (!SHOP_KEY) throw new Error('Set SHOP_KEY to a key from: ucp-grocer admin-key create NAME --scope hand_off');

/** Stands for your database. Each basket becomes at most one order. */
const baskets = new Map();
const ownUrl = () => `http://127.0.0.1:${server.address().port}`;

function callShop(reference, path = '', body = undefined) {
  return fetch(`${SHOP_URL}/admin/api/hand-offs/${encodeURIComponent(reference)}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${SHOP_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(10_000),
  });
}

/** Step 1: read the reference at once, and keep it for the report. The shopper may open their link many times. */
async function receive(reference) {
  const answer = await callShop(reference);
  if (!answer.ok) return undefined;
  const contents = await answer.json();
  const earlier = [...baskets.values()].find((basket) => basket.contents.checkout_id === contents.checkout_id);
  if (earlier?.isOrdered) return earlier;
  const id = earlier?.id ?? randomUUID();
  return baskets.set(id, { id, reference, contents }).get(id);
}

/** Step 2 is yours: sign the shopper in, and take the address, the time and the payment. Step 3: report the order. */
async function report(basket) {
  const order = { id: basket.id, permalink_url: `${ownUrl()}/basket/${basket.id}`, total: totalOf(basket) };
  const answer = await callShop(basket.reference, '/order', order).catch(() => undefined);
  if (!answer || answer.status >= 500 || answer.status === 429) setTimeout(report, 5000, basket);
  else if (!answer.ok) console.error(`The report of ${basket.id} was refused: ${await answer.text()}`);
}

function totalOf({ contents }) {
  return contents.totals.find(({ type }) => type === 'total').amount;
}

function asText(value) {
  return String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function pageOf(basket) {
  const { store, method, line_items, currency } = basket.contents;
  const money = new Intl.NumberFormat('en', { style: 'currency', currency });
  const lines = line_items.map(({ quantity, item: { title, quantity_unit: unit } }) => {
    const amount = unit ? `${quantity / 10 ** unit.scale} ${unit.display_text}` : quantity;
    return `<li>${asText(`${amount} × ${title}`)}</li>`;
  });
  return `<h1>${basket.isOrdered ? 'Thank you' : 'Our own checkout'}</h1>
    <p>${method === 'pickup' ? 'Pickup at' : 'Delivery from'} ${asText(store.name)}</p>
    <ul>${lines.join('')}</ul>
    <p>Total: ${money.format(totalOf(basket) / 10 ** money.resolvedOptions().maximumFractionDigits)}</p>
    ${basket.isOrdered ? '' : '<form method="post"><button>Place order</button></form>'}`;
}

async function handle(request, response) {
  const { pathname, searchParams } = new URL(request.url, ownUrl());
  const isArriving = pathname === '/checkout';
  const basket = isArriving
    ? await receive(searchParams.get('reference') ?? '')
    : baskets.get(pathname.replace('/basket/', ''));
  if (!basket) return send(response, 404, '<p>This link has expired. Open the one from your assistant again.</p>');
  if (!isArriving && request.method !== 'POST') return send(response, 200, pageOf(basket));
  if (!isArriving && !basket.isOrdered) {
    basket.isOrdered = true;
    await report(basket);
  }
  response.writeHead(303, { location: `/basket/${basket.id}` }).end();
}

function send(response, status, html) {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' });
  response.end(`<!doctype html><html lang="en"><title>Checkout</title>${html}</html>`);
}

const server = createServer((request, response) =>
  handle(request, response).catch((error) => {
    console.error(error);
    send(response, 502, '<p>We could not fetch your cart. Try again in a moment.</p>');
  }),
);
server.listen(PORT, '127.0.0.1', () => console.log(`Set checkout.external_url to ${ownUrl()}/checkout`));
