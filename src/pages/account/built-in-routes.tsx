import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import {
  mayBeAnothers,
  requestReset,
  resetPassword,
  type SignedIn,
  signIn,
  signUp,
  verifyEmail,
} from '../../accounts/built-in.ts';
import { demoShoppers } from '../../accounts/demo-shoppers.ts';
import { findLink } from '../../accounts/mailed-links.ts';
import { startSession } from '../../accounts/sessions.ts';
import { UserError } from '../../errors.ts';
import { canSendMail } from '../../outbox/mail.ts';
import { deleteShopper } from '../../privacy/shopper-data.ts';
import type { Services } from '../../protocol/services.ts';
import { formFields } from '../forms.ts';
import { sendPage } from '../page.tsx';
import { backToAccount } from './done.ts';
import { submit } from './parts.tsx';
import {
  ACCOUNT_PATH,
  forShopper,
  localPath,
  replaceSession,
  returnPathOf,
  shopperCookies,
  visitorOf,
} from './session.ts';
import {
  DeadLinkPage,
  ForgotPage,
  type FormProps,
  MailSentPage,
  NewPasswordPage,
  NoResetsPage,
  SignInPage,
  SignUpPage,
} from './sign-in-pages.tsx';

type WithToken = { Params: { token: string } };

/** Signing up and in with a password, and the links that go by e-mail. */
export function builtInRoutes(app: FastifyInstance, services: Services): void {
  const { database, live } = services;

  function formOf(request: FastifyRequest): FormProps {
    return { shop: live.current, returnTo: returnPathOf(request), email: formFields(request).email };
  }

  async function enter(
    reply: FastifyReply,
    signedIn: SignedIn,
    to = returnPathOf(reply.request),
  ): Promise<FastifyReply> {
    await replaceSession(services, reply, signedIn);
    return reply.redirect(to, 303);
  }

  function mailSent(reply: FastifyReply, text: string): FastifyReply {
    // The way back may be a secret link, so the browser keeps it and the mail does not.
    shopperCookies.set(services, reply, 'return_to', returnPathOf(reply.request));
    return sendPage(reply, <MailSentPage {...formOf(reply.request)} text={text} />);
  }

  async function signInAsDemo(id: string): Promise<SignedIn> {
    if (!(await demoShoppers(services)).some((demo) => demo.id === id)) throw new UserError('That is no demo shopper.');
    return { session: await database.write((tx) => startSession(tx, id)) };
  }

  app.get('/account/sign-in', async (request, reply) =>
    sendPage(reply, <SignInPage {...formOf(request)} demos={await demoShoppers(services)} />),
  );

  app.post('/account/sign-in', (request, reply) => {
    const { email = '', password = '', demo } = formFields(request);
    const visitor = visitorOf(services, request);
    return submit(
      reply,
      async () => enter(reply, await (demo ? signInAsDemo(demo) : signIn(services, visitor, { email, password }))),
      async (problem) => <SignInPage {...formOf(request)} problem={problem} demos={await demoShoppers(services)} />,
    );
  });

  app.get('/account/sign-up', (request, reply) => sendPage(reply, <SignUpPage {...formOf(request)} />));

  app.post('/account/sign-up', (request, reply) => {
    const { email = '', password = '' } = formFields(request);
    const taken = `${email} has an account already. Sign in, or choose a password with the link that we have sent there.`;
    return submit(
      reply,
      async () => {
        const signedIn = await signUp(services, visitorOf(services, request), { email, password });
        return signedIn ? enter(reply, signedIn) : mailSent(reply, taken);
      },
      (problem) => <SignUpPage {...formOf(request)} problem={problem} />,
    );
  });

  app.get('/account/reset', (request, reply) =>
    sendPage(
      reply,
      canSendMail(services) ? <ForgotPage {...formOf(request)} /> : <NoResetsPage {...formOf(request)} />,
    ),
  );

  app.post('/account/reset', (request, reply) => {
    const { email = '' } = formFields(request);
    return submit(
      reply,
      async () => {
        await requestReset(services, visitorOf(services, request), email);
        return mailSent(reply, `If ${email} has an account, a link is on its way. It works for an hour.`);
      },
      (problem) => <ForgotPage {...formOf(request)} problem={problem} />,
    );
  });

  app.route<WithToken>({
    method: ['GET', 'POST'],
    url: '/account/reset/:token',
    async handler(request, reply) {
      const { token } = request.params;
      const dead = (): FastifyReply => sendPage(reply, <DeadLinkPage shop={live.current} href="/account/reset" />, 404);
      const link = await findLink(database.read, 'reset', token);
      if (!link) return dead();
      const visitor = visitorOf(services, request);
      const startsEmpty = await mayBeAnothers(database.read, visitor, link.shopperId);
      const form = { shop: live.current, email: link.email, startsEmpty };
      if (request.method !== 'POST') return sendPage(reply, <NewPasswordPage {...form} />);
      return submit(
        reply,
        async () => {
          const { password = '' } = formFields(request);
          const signedIn = await resetPassword(services, visitor, { token, password }, deleteShopper);
          if (!signedIn) return dead();
          shopperCookies.set(services, reply, 'return_to');
          return enter(reply, signedIn, localPath(shopperCookies.read(services, request, 'return_to')));
        },
        (problem) => <NewPasswordPage {...form} problem={problem} />,
      );
    },
  });

  app.get(
    '/account/verify/:token',
    forShopper(services, async (shopper, request, reply) => {
      const { token } = request.params as WithToken['Params'];
      if (await database.write((tx) => verifyEmail(tx, shopper, token))) return backToAccount(reply, 'verified');
      return sendPage(reply, <DeadLinkPage shop={live.current} href={ACCOUNT_PATH} />, 404);
    }),
  );
}
