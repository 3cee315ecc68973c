import type { FastifyInstance } from 'fastify';
import { reconcile } from '../checkout/attempts.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';

/** An event only makes us ask Stripe now and not within a minute, so order and repeats do not matter. */
export function stripeWebhookRoute(app: FastifyInstance, services: Services): void {
  const secret = services.deployment.stripeWebhookSecret;
  if (!secret) return;
  app.post('/webhooks/stripe', async ({ body, headers }, reply) => {
    const { checkoutOfEvent } = await import('../payments/stripe/events.ts');
    let checkoutId: string | undefined;
    try {
      checkoutId = checkoutOfEvent(body as Buffer, String(headers['stripe-signature']), secret);
    } catch {
      throw new ProtocolError('invalid_request', 'Stripe-Signature is missing, wrong or too old.');
    }
    if (checkoutId) await reconcile(services, checkoutId);
    return reply.code(204).send();
  });
}
