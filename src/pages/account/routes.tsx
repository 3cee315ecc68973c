import type { FastifyInstance } from 'fastify';
import { loginIssuerOf } from '../../accounts/external-logins.ts';
import type { Services } from '../../protocol/services.ts';
import { refuseForgedForm } from '../forms.ts';
import { accountPageRoutes } from './account-routes.tsx';
import { builtInRoutes } from './built-in-routes.tsx';
import { accountFormRoutes } from './form-routes.tsx';
import { linkRoutes } from './link-routes.tsx';
import { ownLoginRoutes } from './own-login-routes.tsx';
import { pathReturningTo, replaceSession, returnPathOf } from './session.ts';

export function accountRoutes(app: FastifyInstance, services: Services): void {
  const issuer = loginIssuerOf(services.deployment);
  app.register(async (scope) => {
    scope.addHook('onRequest', async (request) => refuseForgedForm(services, request));
    if (issuer) ownLoginRoutes(scope, services, issuer);
    else builtInRoutes(scope, services);
    for (const addRoutes of [linkRoutes, accountPageRoutes, accountFormRoutes]) addRoutes(scope, services);

    scope.post('/account/sign-out', async (request, reply) => {
      await replaceSession(services, reply);
      const signIn = pathReturningTo('sign-in', returnPathOf(request));
      // The grocer's provider would otherwise sign the same shopper straight back in.
      return reply.redirect(`${signIn}${signIn.includes('?') ? '&' : '?'}signed_out`, 303);
    });
  });
}
