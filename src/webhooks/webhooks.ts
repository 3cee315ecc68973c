import { enqueue } from '../outbox/outbox.ts';
import type { Sql } from '../storage/database.ts';

export const WEBHOOK_CHANNEL = 'webhooks';

export interface Webhook {
  /** A platform's URL is a stranger's word, and is guarded like its profile's. The grocer's own may be internal. */
  receiver: 'platform' | 'grocer';
  url: string;
  orderId: string;
  /** The whole order as JSON, sent byte for byte on every attempt. */
  body: string;
}

/** Each URL gets an order's versions in order. The stream ends in it, which gives each server its share of the courier. */
export function queueWebhook(tx: Sql, webhook: Webhook, version: number): Promise<void> {
  const order = { stream: `${webhook.orderId} ${webhook.url}`, position: version };
  return enqueue(tx, WEBHOOK_CHANNEL, { payload: webhook, order });
}
