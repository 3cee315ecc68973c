import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { reconcile } from '../../checkout/attempts.ts';
import { type CheckoutLink, editByLink, openCheckoutLink } from '../../checkout/checkout-link.ts';
import type { Checkout } from '../../checkout/checkout-store.ts';
import { checkoutPath } from '../../checkout/checkout-view.ts';
import { completeCheckout } from '../../checkout/complete.ts';
import type { Completion } from '../../checkout/completion.ts';
import { TEST_CREDENTIAL, TEST_HANDLER } from '../../payments/test-handler.ts';
import { networkOf } from '../../protocol/rate-limits.ts';
import type { Services } from '../../protocol/services.ts';
import { handsOff } from '../../shop/shop.ts';
import type { Visit } from '../../shop/visit.ts';
import { formFields } from '../forms.ts';
import { redirect } from '../page.tsx';
import { maySeeDetails } from '../viewer.tsx';
import { isNewsOfLines } from '../wording.ts';
import { applyDetails } from './details-form.ts';
import { applyPlace } from './place-form.ts';
import { goOn, show } from './show.tsx';
import { Refused } from './steps.ts';

type Route = { Params: CheckoutLink };
type Apply = (checkout: Checkout, visit: Visit, fields: Record<string, string>, showsDetails: boolean) => void;

const PATH = '/checkout/:id/:key';
const FORMS: ['place' | 'details', Apply][] = [
  ['place', applyPlace],
  ['details', applyDetails],
];

export function checkoutRoutes(app: FastifyInstance, services: Services): void {
  const open = ({ params }: FastifyRequest<Route>): ReturnType<typeof openCheckoutLink> =>
    openCheckoutLink(services, params);

  app.get<Route>(PATH, async (request, reply) => show(services, reply, await open(request)));
  app.post<Route>(PATH, (request, reply) => placeOrder(services, request, reply));

  for (const [step, apply] of FORMS) {
    app.get<Route>(`${PATH}/${step}`, async (request, reply) => show(services, reply, await open(request), { step }));
    app.post<Route>(`${PATH}/${step}`, async (request, reply) => {
      const [fields, before] = [formFields(request), await open(request)];
      if (!before?.review) return goOn(services, reply, before);
      const showsDetails = await maySeeDetails(services, request, before.checkout);
      try {
        const edit = (checkout: Checkout, visit: Visit): void => apply(checkout, visit, fields, showsDetails);
        return await goOn(services, reply, await editByLink(services, request.params, edit));
      } catch (refused) {
        if (!(refused instanceof Refused)) throw refused;
        return show(services, reply, before, { step, refused });
      }
    });
  }

  // Where a processor's page sends the shopper back to. The processor is asked: arriving here proves nothing.
  for (const outcome of ['paid', 'abandoned']) {
    app.route<Route>({
      method: ['GET', 'POST'],
      url: `${PATH}/${outcome}`,
      exposeHeadRoute: false,
      async handler(request, reply) {
        const linked = await open(request);
        if (!linked) return show(services, reply, linked);
        // A payment with no page is being made by another request, which sees it through.
        if (linked.checkout.attempt?.pageUrl) {
          services.limits.take('address', networkOf(request.ip));
          await reconcile(services, linked.checkout.id, { giveUp: outcome === 'abandoned' }).catch(({ message }) =>
            services.log.warn({ reason: message }, 'A payment could not be checked, and will be checked again.'),
          );
        }
        return redirect(reply, checkoutPath(linked.checkout));
      },
    });
  }
}

async function placeOrder(
  services: Services,
  request: FastifyRequest<Route>,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { database, limits, url } = services;
  const { quote = '', handler: handlerId, age = '' } = formFields(request);
  limits.take('address', networkOf(request.ip));
  const linked = await editByLink(services, request.params, (checkout) => {
    checkout.confirmedAge = /^\d{1,2}$/.test(age) ? Number(age) : undefined;
  });
  if (!linked || handsOff(linked.visit.shop)) return show(services, reply, linked);

  const { checkout, visit, review } = linked;
  const back = url + checkoutPath(checkout);
  const completion: Completion = {
    handlerId,
    credential: handlerId === TEST_HANDLER.id ? TEST_CREDENTIAL : undefined,
    page: { quote, urls: { paid: `${back}/paid`, abandoned: `${back}/abandoned` } },
  };
  const { messages } = await completeCheckout(services, visit, checkout.id, completion, (work) => database.write(work));
  const after = await openCheckoutLink(services, request.params);
  if (after?.checkout.attempt) return redirect(reply, after.checkout.attempt.pageUrl ?? checkoutPath(checkout));
  return show(services, reply, after, { news: [...messages, ...(review?.messages.filter(isNewsOfLines) ?? [])] });
}
