import { CompleteRequest, CreateRequest, UpdateRequest } from '../../checkout/checkout-request.ts';
import { checkoutView } from '../../checkout/checkout-view.ts';
import { cancelCheckout, createCheckout, getCheckout, updateCheckout } from '../../checkout/checkouts.ts';
import { completeCheckout, type Write } from '../../checkout/complete.ts';
import { completionOf } from '../../checkout/completion.ts';
import type { Result } from '../../checkout/standing.ts';
import { Failure } from '../../messages.ts';
import { CAPABILITY, SCOPE } from '../../ucp.ts';
import { type Operation, type OperationContext, type Outcome, operation } from '../operation.ts';
import { visitThrough } from './visit.ts';

function reply(result: Result): Outcome {
  return result instanceof Failure ? result : checkoutView(result);
}

/** While a payment is under way there is no reply to remember: a retry is to see how it ended. */
async function replyAfter(call: OperationContext<unknown>, act: (write: Write) => Promise<Result>): Promise<Outcome> {
  let recorded: Outcome | undefined;
  const result = await act((work) =>
    call.step(work, (each) => {
      recorded = each instanceof Failure || !each.checkout.attempt ? reply(each) : undefined;
      return recorded;
    }),
  );
  return recorded ?? reply(result);
}

function commit(call: OperationContext<unknown>, work: Parameters<Write>[0]): Promise<Outcome> {
  return replyAfter(call, (write) => write(work));
}

const CHECKOUT = { capability: CAPABILITY.checkout, scopes: [SCOPE.checkout] };

export const CHECKOUT_OPERATIONS: Operation[] = [
  operation({
    ...CHECKOUT,
    name: 'create_checkout',
    title: 'Start a checkout',
    description:
      'Starts a checkout from a cart_id, or from line_items. Its messages say what is missing, such as an e-mail ' +
      'address, a delivery address or a time slot: supply that with update_checkout. When the status is ' +
      'requires_escalation, give the shopper continue_url to finish in a browser.',
    method: 'POST',
    path: '/checkout-sessions',
    input: { container: 'checkout', schema: CreateRequest },
    effect: 'creates',
    run: (call) => commit(call, (tx) => createCheckout(call.services.database, tx, visitThrough(call), call.input)),
  }),
  operation({
    ...CHECKOUT,
    name: 'get_checkout',
    title: 'Get a checkout',
    description: 'Gives a checkout as it stands, with its order once it is completed, in a browser or by you.',
    method: 'GET',
    path: '/checkout-sessions/{id}',
    effect: 'reads',
    run: async (call) => reply(await getCheckout(call.services.database, visitThrough(call), call.id)),
  }),
  operation({
    ...CHECKOUT,
    name: 'update_checkout',
    title: 'Update a checkout',
    description:
      'Replaces the whole checkout: send every line, the buyer and the fulfillment again. Choose a time by putting ' +
      "an option's id in fulfillment.methods[0].groups[0].selected_option_id; all of that day's times are then listed.",
    method: 'PUT',
    path: '/checkout-sessions/{id}',
    input: { container: 'checkout', schema: UpdateRequest },
    effect: 'updates',
    run: (call) =>
      commit(call, (tx) => updateCheckout(call.services.database, tx, visitThrough(call), call.id, call.input)),
  }),
  operation({
    ...CHECKOUT,
    name: 'complete_checkout',
    title: 'Place the order',
    description:
      'Pays and places the order. Call it only when the status is ready_for_complete and the shopper has agreed to ' +
      'the total. The order exists only if the reply has the status completed; if not, its messages say why.',
    method: 'POST',
    path: '/checkout-sessions/{id}/complete',
    input: { container: 'checkout', schema: CompleteRequest },
    effect: 'ends',
    run: (call) =>
      replyAfter(call, (write) =>
        completeCheckout(call.services, visitThrough(call), call.id, completionOf(call.input), write),
      ),
  }),
  operation({
    ...CHECKOUT,
    name: 'cancel_checkout',
    title: 'Cancel a checkout',
    description: 'Ends a checkout that is not completed, and frees its time slot. Its cart stays.',
    method: 'POST',
    path: '/checkout-sessions/{id}/cancel',
    effect: 'ends',
    run: (call) => commit(call, (tx) => cancelCheckout(tx, visitThrough(call), call.id)),
  }),
];
