import Type from 'typebox';
import { DoctorReport } from '../doctor/report.ts';
import { listUndelivered, retryWebhook, UndeliveredWebhook, WebhookStatus } from '../webhooks/undelivered.ts';
import { LastId, pageSize } from './paging.ts';
import { type AdminRoute, adminRoute } from './route.ts';

export const PLATFORM_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_webhooks',
    summary: 'Lists the order webhooks that have not been delivered, the oldest first.',
    scope: 'orders',
    method: 'GET',
    path: '/webhooks',
    query: Type.Object({
      status: Type.Optional(WebhookStatus),
      after: LastId,
      limit: pageSize({ usual: 100, most: 500 }),
    }),
    reply: Type.Object({ webhooks: Type.Array(UndeliveredWebhook), has_more: Type.Boolean() }),
    async run({ services, query: { status, after, limit = 100 } }) {
      const found = await listUndelivered(services.database.read, { status, after, limit: limit + 1 });
      return { webhooks: found.slice(0, limit), has_more: found.length > limit };
    },
  }),
  adminRoute({
    name: 'retry_webhook',
    summary: 'Sends a waiting or failed webhook now.',
    scope: 'orders',
    method: 'POST',
    path: '/webhooks/{id}/retry',
    async run({ services, params }) {
      await services.database.write((tx) => retryWebhook(tx, params.id as string));
      return undefined;
    },
  }),
  adminRoute({
    name: 'run_doctor',
    summary: 'Checks this shop at its public URL, as "ucp-grocer doctor" does. It places no order.',
    scope: 'settings',
    method: 'POST',
    path: '/doctor',
    reply: DoctorReport,
    async run({ services }) {
      const { runDoctor } = await import('../doctor/doctor.ts');
      return runDoctor(services.url, { outbound: services.outbound });
    },
  }),
];
