import { UCP_VERSION } from '../ucp.ts';
import type { PaymentHandler, Verdict } from './handler.ts';

export const TEST_CREDENTIAL = { type: 'token', token: 'success_token' };

const DECLINED: Verdict = { status: 'declined', reason: 'The test card was declined.' };

async function moveNoMoney(): Promise<void> {}

/** The handler that UCP's conformance suite expects. Only a sandbox offers it. */
export const TEST_HANDLER: PaymentHandler = {
  id: 'mock_payment_handler',
  name: 'dev.ucp.mock_payment',
  version: UCP_VERSION,
  title: 'Test card',
  instrumentTypes: ['card'],
  entry: () => ({ config: { supported_tokens: ['success_token', 'fail_token'] } }),
  processor: {
    direct: {
      open: async ({ key }) => key,
      authorise: async (_reference, credential) =>
        (credential as { token?: unknown } | undefined)?.token === TEST_CREDENTIAL.token
          ? { status: 'authorised' }
          : DECLINED,
    },
    // It keeps no record, so an attempt that was cut short has come to nothing.
    check: async () => DECLINED,
    capture: moveNoMoney,
    cancel: moveNoMoney,
    refund: moveNoMoney,
  },
};
