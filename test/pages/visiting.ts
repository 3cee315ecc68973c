import { startSession } from '../../src/accounts/sessions.ts';
import { findShopperByEmail } from '../../src/identity/shoppers.ts';
import { lines } from '../support/agent.ts';

/** Loads a page, or posts `fields` to it, and follows redirects. */
export async function visit(url, fields?, headers = {}) {
  const response = await fetch(url, { headers, ...(fields && { method: 'POST', body: new URLSearchParams(fields) }) });
  const html = await response.text();
  const valuesOf = (name) =>
    [...html.matchAll(/<input(?:"[^"]*"|[^>"])*>/g)]
      .map(([tag]) => tag)
      .filter((tag) => new RegExp(`name="${name}[":]`).test(tag))
      .map((tag) => ({ value: /value="([^"]*)"/.exec(tag)?.[1] ?? '', checked: / checked/.test(tag) }));
  return {
    status: response.status,
    url: response.url,
    html,
    heading: /<h1>(.*?)<\/h1>/.exec(html)?.[1],
    text: html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' '),
    value: (name) => valuesOf(name)[0]?.value,
    choices: (name) => valuesOf(name).map(({ value }) => value),
    chosen: (name) => valuesOf(name).find(({ checked }) => checked)?.value,
  };
}

/** Makes a cart as an agent, and presses its page's button. `link` is the checkout's. */
export async function checkOut(agent, quantities, request = {}) {
  const cart = await agent.call('create_cart', { line_items: lines(quantities), ...request });
  const page = await visit(`${cart.continue_url}/checkout`, {});
  return { cart, page, link: page.url.replace(/\/(place|details)$/, '') };
}

/** Sends the details form, with the second time, since the first may close while a test runs. */
export async function sendDetails(link, fields = {}, headers = {}) {
  const form = await visit(`${link}/details`, undefined, headers);
  const { slot = form.choices('slot')[1], ...others } = fields as any;
  const usual = { timetable: form.value('timetable'), day: 'Any', 'slot:Any': slot, email: 'buyer@example.com' };
  return visit(`${link}/details`, { ...usual, ...others }, headers);
}

/** Presses the button of a page that shows the last step. */
export function placeOrder(link, shown, fields = {}) {
  return visit(link, { quote: shown.value('quote'), handler: 'mock_payment_handler', ...fields });
}

/** The headers of a browser that is signed in. */
export async function signedIn(shop, email) {
  const secret = await shop.database.write(async (tx) => startSession(tx, (await findShopperByEmail(tx, email)).id));
  return { cookie: `shopper_session=${secret}` };
}

export async function ordersOf(shop) {
  const admin = await shop.admin();
  const { orders } = (await admin('GET', '/orders')).body;
  return Promise.all(orders.map(async ({ id }) => (await admin('GET', `/orders/${id}`)).body));
}
