import { canSendMail, queueMail } from '../outbox/mail.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { CAPABILITY, UCP_VERSION } from '../ucp.ts';
import { queueWebhook, type Webhook } from '../webhooks/webhooks.ts';
import type { Order } from './order.ts';
import { orderMail } from './order-mail.ts';
import { orderView } from './order-view.ts';
import { staffView } from './staff-view.ts';

const ENVELOPE = { version: UCP_VERSION, capabilities: { [CAPABILITY.order]: [{ version: UCP_VERSION }] } };

/** Queues the webhooks for a change, in the transaction that makes it. The order is to be stored after this. */
export async function announce({ live, url }: Runtime, tx: Sql, order: Order): Promise<void> {
  const { sandbox, settings } = live.current;
  const { platform } = order;
  order.version++;
  const send = (receiver: Webhook['receiver'], to: string, extra?: object): Promise<void> => {
    const body = JSON.stringify({ ucp: ENVELOPE, ...orderView(url, order), ...extra });
    return queueWebhook(tx, { receiver, url: to, orderId: order.id, body }, order.version);
  };
  // Anyone can name a profile, and an order holds a shopper's address.
  if (platform?.webhookUrl && (sandbox || platform.isVerified)) await send('platform', platform.webhookUrl);
  for (const to of settings.checkout.webhook_urls) await send('grocer', to, { details: staffView(url, order) });
}

/** Tells the shopper of the statuses that they act on. */
export async function mailShopper(runtime: Runtime, tx: Sql, order: Order): Promise<void> {
  const mail = canSendMail(runtime) && orderMail(runtime.live.current, order);
  if (mail) await queueMail(tx, mail);
}
