import type { FastifyInstance, FastifyReply } from 'fastify';
import { CALLBACK_PATH, OwnLogin, type PendingLogin } from '../../accounts/own-login.ts';
import type { Services } from '../../protocol/services.ts';
import { sendPage } from '../page.tsx';
import { Outcome } from './parts.tsx';
import { localPath, pathReturningTo, replaceSession, returnPathOf, shopperCookies } from './session.ts';

/** Signing in at the grocer's own OpenID Connect provider. */
export function ownLoginRoutes(app: FastifyInstance, services: Services, issuer: string): void {
  const login = new OwnLogin(services, issuer);

  function refuse(reply: FastifyReply, status: number, returnTo: string, text: string): FastifyReply {
    const again = pathReturningTo('sign-in', returnTo);
    const page = (
      <Outcome shop={services.live.current} title="You are not signed in" href={again} link="Try again">
        {text}
      </Outcome>
    );
    return sendPage(reply, page, status);
  }

  function fail(reply: FastifyReply, returnTo: string, err: unknown): FastifyReply {
    const { error: code } = err as { error?: string };
    if (code === 'access_denied') return refuse(reply, 403, returnTo, 'Signing in was canceled or refused.');
    services.log.error({ err, code }, 'Signing in at --login-issuer failed.');
    return refuse(reply, 502, returnTo, "The shop's sign-in service did not answer as it should.");
  }

  app.get<{ Querystring: { signed_out?: string } }>('/account/sign-in', async (request, reply) => {
    const returnTo = returnPathOf(request);
    try {
      const { url, pending } = await login.begin(request.query.signed_out !== undefined);
      shopperCookies.set(services, reply, 'login', new URLSearchParams({ ...pending, returnTo }).toString());
      return reply.header('cache-control', 'no-store').redirect(url, 303);
    } catch (error) {
      return fail(reply, returnTo, error);
    }
  });

  app.get<{ Querystring: { state?: string } }>(CALLBACK_PATH, async (request, reply) => {
    const kept = Object.fromEntries(new URLSearchParams(shopperCookies.read(services, request, 'login')));
    const returnTo = localPath(kept.returnTo);
    if (!kept.state || kept.state !== request.query.state) {
      return refuse(reply, 400, returnTo, 'This sign-in has expired, or was begun in another browser.');
    }
    shopperCookies.set(services, reply, 'login');
    try {
      const session = await login.finish(new URL(request.url, services.url).search, kept as unknown as PendingLogin);
      await replaceSession(services, reply, { session });
      return reply.redirect(returnTo, 303);
    } catch (error) {
      return fail(reply, returnTo, error);
    }
  });
}
