import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { JSX } from 'preact';
import { passwordInUse, requestVerification } from '../../accounts/built-in.ts';
import { linkedAgents, unlinkAgent } from '../../accounts/grants.ts';
import { preferPlace, removePlace, saveStore } from '../../accounts/saved-places.ts';
import { editShopper, type Shopper, type ShopperDetails } from '../../identity/shoppers.ts';
import { canSendMail } from '../../outbox/mail.ts';
import { exportShopper } from '../../privacy/shopper-data.ts';
import type { Services } from '../../protocol/services.ts';
import { formFields } from '../forms.ts';
import { sendPage } from '../page.tsx';
import { AccountPage } from './account-page.tsx';
import { backToAccount, type Done, doneText } from './done.ts';
import { submit } from './parts.tsx';
import { ACCOUNT_PATH, forShopper } from './session.ts';

/** The account page, and its buttons. */
export function accountPageRoutes(app: FastifyInstance, services: Services): void {
  const { database, live } = services;

  async function pageOf(request: FastifyRequest, shopper: Shopper, problem?: string): Promise<JSX.Element> {
    return (
      <AccountPage
        shop={live.current}
        shopper={shopper}
        agents={await linkedAgents(database.read, shopper.id)}
        password={await passwordInUse(services, shopper.id)}
        canSendMail={canSendMail(services)}
        done={doneText(request)}
        problem={problem}
      />
    );
  }

  function button(path: string, done: Done, work: (shopper: Shopper, id: string) => Promise<void>): void {
    const press = (shopper: Shopper, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> =>
      submit(
        reply,
        () => work(shopper, formFields(request).id ?? '').then(() => backToAccount(reply, done)),
        (problem) => pageOf(request, shopper, problem),
      );
    app.post(`${ACCOUNT_PATH}/${path}`, forShopper(services, press));
  }

  function editButton(path: string, done: Done, edit: (details: ShopperDetails, id: string) => void): void {
    button(path, done, (shopper, id) =>
      database.write((tx) => editShopper(tx, shopper.id, (details) => edit(details, id))),
    );
  }

  app.get(
    ACCOUNT_PATH,
    forShopper(services, async (shopper, request, reply) => sendPage(reply, await pageOf(request, shopper))),
  );

  app.get(
    `${ACCOUNT_PATH}/export`,
    forShopper(services, async (shopper, _request, reply) =>
      reply
        .type('application/json')
        .headers({ 'cache-control': 'no-store', 'content-disposition': 'attachment; filename="my-data.json"' })
        .send(await exportShopper(database.read, shopper)),
    ),
  );

  button('verify', 'sent', (shopper) => requestVerification(services, shopper));
  button('agents/unlink', 'unlinked', (shopper, id) => database.write((tx) => unlinkAgent(tx, shopper.id, id)));
  editButton('stores', 'saved', (details, id) => saveStore(live.current, details, id));
  for (const list of ['addresses', 'stores'] as const) {
    editButton(`${list}/prefer`, 'saved', (details, id) => preferPlace(details, list, id));
    editButton(`${list}/remove`, 'removed', (details, id) => removePlace(details, list, id));
  }
}
