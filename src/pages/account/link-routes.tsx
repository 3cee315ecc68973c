import type { FastifyInstance, FastifyReply } from 'fastify';
import { throttle } from '../../accounts/throttle.ts';
import { OAUTH_PATHS } from '../../oauth/metadata.ts';
import { allowLink, findLinkRequest, passToProvider, refuseLink } from '../../oauth/server.ts';
import type { Services } from '../../protocol/services.ts';
import { formFields } from '../forms.ts';
import { sendPage } from '../page.tsx';
import { ConsentPage, NotLinkedPage } from './link-pages.tsx';
import { submit } from './parts.tsx';
import { pathReturningTo, signedInShopper, visitorOf } from './session.ts';

const EXPIRED = 'This request has expired, has been answered, or was begun in another browser.';

/** Where an agent sends the shopper's browser in order to link an account. */
export function linkRoutes(app: FastifyInstance, services: Services): void {
  const { live } = services;

  async function authorize(reply: FastifyReply, explain: (reason: string) => string): Promise<FastifyReply> {
    const fault = await passToProvider(services, reply);
    if (!fault) return reply;
    const isOurs = fault.error === 'server_error';
    const text = isOurs ? 'The shop has a fault at the moment.' : explain(fault.error_description ?? fault.error);
    return sendPage(reply, <NotLinkedPage shop={live.current} text={text} />, isOurs ? 500 : 400);
  }

  app.get(OAUTH_PATHS.authorization, (request, reply) =>
    submit(
      reply,
      async () => {
        await throttle(services, ['authorizations', visitorOf(services, request).address]);
        return authorize(reply, (reason) => `The agent's request was refused: ${reason}.`);
      },
      (problem) => <NotLinkedPage shop={live.current} text={problem} />,
    ),
  );

  app.get(`${OAUTH_PATHS.authorization}/:id`, (_request, reply) => authorize(reply, () => EXPIRED));

  app.route({
    method: ['GET', 'POST'],
    url: `${OAUTH_PATHS.consent}/:id`,
    async handler(request, reply) {
      const link = await findLinkRequest(services, reply);
      if (!link) return sendPage(reply, <NotLinkedPage shop={live.current} text={EXPIRED} />, 400);
      const { allow, cancel } = formFields(request);
      if (cancel) return refuseLink(services, reply);
      const shopper = await signedInShopper(services, request);
      if (!shopper) return reply.redirect(pathReturningTo('sign-in', request.url), 303);
      // Another tab may have signed someone else in since the page was shown.
      if (allow === shopper.id) return allowLink(services, reply, link, shopper.id);
      return sendPage(reply, <ConsentPage shop={live.current} shopper={shopper} link={link} path={request.url} />);
    },
  });
}
