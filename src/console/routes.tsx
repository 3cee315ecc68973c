import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isValidElement, type JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { Throttled } from '../accounts/throttle.ts';
import { Download } from '../admin/route.ts';
import { sendAdminFault, sendResult } from '../admin/routes.ts';
import { Conflict, NoSuchThing, UserError } from '../errors.ts';
import { leaveBodiesUnread } from '../http/bodies.ts';
import { faultOf } from '../http/faults.ts';
import { refuseForgedForm } from '../pages/forms.ts';
import { ProtocolError } from '../protocol/errors.ts';
import type { Services } from '../protocol/services.ts';
import type { StaffMember } from '../staff/members.ts';
import { findSessionMember } from '../staff/sessions.ts';
import { checkJson } from '../validation.ts';
import { consoleAssets } from './assets.ts';
import { staffCookies } from './cookies.ts';
import { type Answer, Desk, DeskContext, linkTo, type Onward, type Screen } from './desk.ts';
import { SCREENS } from './screens/index.ts';
import { FaultPage } from './ui/page.tsx';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; script-src 'self'; font-src 'self'; connect-src 'self'; " +
    "img-src 'self' https: http: data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

const MAX_NOTICE_LENGTH = 300;

const members = new WeakMap<FastifyRequest, StaffMember | undefined>();

/** The staff's pages at `/admin`. */
export function consoleRoutes(app: FastifyInstance, services: Services): void {
  consoleAssets(app);
  app.register(async (scope) => {
    scope.setErrorHandler((thrown, request, reply) => {
      if (!services.live.isReady) throw thrown;
      const { status, headers, message } = thrown instanceof UserError ? refusalOf(thrown) : faultOf(thrown, request);
      reply.code(status).headers(headers);
      // The body may be what is at fault.
      request.body = undefined;
      return sendPage(new Desk(services, reply, members.get(request)), <FaultPage text={message} />);
    });
    for (const screen of SCREENS) addScreen(scope, services, screen);
  });
}

function addScreen(app: FastifyInstance, services: Services, screen: Screen): void {
  const { path, actions, receive } = screen;
  // Before the body is read, so that a stranger cannot make us hold one.
  const onRequest = (_request: FastifyRequest, reply: FastifyReply): Promise<unknown> => admit(services, screen, reply);
  const deskOf = (reply: FastifyReply): Desk => new Desk(services, reply, members.get(reply.request));

  app.get(path, { onRequest }, async (request, reply) => {
    const desk = deskOf(reply);
    // A page that keeps itself up to date must not use up the notice meant for another.
    desk.notice = request.headers['x-refresh'] ? undefined : staffCookies.read(services, request, 'notice');
    if (desk.notice) staffCookies.set(services, reply, 'notice');
    return send(desk, await screen.show(desk));
  });
  if (actions) app.post(path, { onRequest }, (_request, reply) => act(deskOf(reply), screen));
  if (!receive) return;
  app.register(async (scope) => {
    leaveBodiesUnread(scope);
    scope.put(path, { onRequest, errorHandler: sendAdminFault }, (_request, reply) => receive(deskOf(reply)));
  });
}

async function admit(services: Services, { openTo }: Screen, reply: FastifyReply): Promise<unknown> {
  const { request } = reply;
  reply.headers(HEADERS);
  refuseForgedForm(services, request);
  checkJson({ path: request.params, query: request.query });
  const secret = staffCookies.read(services, request, 'session');
  const member = secret ? await findSessionMember(services.database.read, secret) : undefined;
  members.set(request, member);
  if (openTo === 'anyone' || member?.role === 'owner' || (member && openTo === 'staff')) return undefined;
  if (member) throw new ProtocolError('insufficient_scope', 'Only an owner may open this page.');
  return reply.redirect(linkTo('/admin/sign-in', { next: request.url === '/admin' ? undefined : request.url }), 303);
}

async function act(desk: Desk, { actions = {}, show }: Screen): Promise<FastifyReply> {
  const name = desk.form.raw('do');
  const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
  if (!action) throw new UserError('This page has no such form. Load it again.');
  let answer: Answer;
  try {
    answer = await action(desk);
  } catch (thrown) {
    if (!(thrown instanceof UserError)) throw thrown;
    desk.fault = thrown;
    const { status, headers } = refusalOf(thrown);
    desk.reply.code(status).headers(headers);
    answer = await show(desk);
  }
  return send(desk, answer);
}

function refusalOf(fault: UserError): Pick<ProtocolError, 'status' | 'headers' | 'message'> {
  const { message } = fault;
  if (fault instanceof Throttled) return { status: 429, headers: { 'retry-after': String(fault.retryAfter) }, message };
  return { status: fault instanceof NoSuchThing ? 404 : fault instanceof Conflict ? 409 : 400, headers: {}, message };
}

function send(desk: Desk, answer: Answer): FastifyReply {
  if (answer instanceof Download) return sendResult(desk.reply, answer);
  if (isValidElement(answer)) return sendPage(desk, answer);
  const { to = desk.here(), notice } = answer as Onward;
  if (notice) staffCookies.set(desk.services, desk.reply, 'notice', [...notice].slice(0, MAX_NOTICE_LENGTH).join(''));
  return desk.reply.redirect(to, 303);
}

function sendPage(desk: Desk, page: JSX.Element): FastifyReply {
  const html = renderToString(<DeskContext.Provider value={desk}>{page}</DeskContext.Provider>);
  return desk.reply.type('text/html; charset=utf-8').send(`<!doctype html>${html}`);
}
