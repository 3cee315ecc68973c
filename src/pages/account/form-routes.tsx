import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { JSX } from 'preact';
import Type from 'typebox';
import { changePassword, type Login, passwordInUse, withPassword } from '../../accounts/built-in.ts';
import { demoShoppers } from '../../accounts/demo-shoppers.ts';
import { loginIssuerOf } from '../../accounts/external-logins.ts';
import { checkedPlace, GivenAddress, saveAddress, shortText } from '../../accounts/saved-places.ts';
import { applyChanges, ShopperChanges } from '../../accounts/shopper-changes.ts';
import { InvalidInput, UserError } from '../../errors.ts';
import { editShopper, type Shopper, type ShopperDetails } from '../../identity/shoppers.ts';
import { deleteShopper } from '../../privacy/shopper-data.ts';
import type { Services } from '../../protocol/services.ts';
import { validator } from '../../validation.ts';
import { formFields } from '../forms.ts';
import { PlainPage, sendPage } from '../page.tsx';
import { backToAccount } from './done.ts';
import { AddressPage, ChangePasswordPage, DeletePage, DetailsPage, type FormPageProps, LABELS } from './form-pages.tsx';
import { submit } from './parts.tsx';
import { ACCOUNT_PATH, forShopper, replaceSession, visitorOf } from './session.ts';

interface Form {
  page(props: FormPageProps, shopper: Shopper): JSX.Element | Promise<JSX.Element>;
  saved?(shopper: Shopper, id: string | undefined): FormPageProps['values'];
  save(shopper: Shopper, fields: Record<string, string>, reply: FastifyReply): Promise<FastifyReply>;
}

const validateAddress = validator(Type.Object({ ...GivenAddress.properties, name: Type.Optional(shortText()) }));
const validateDetails = validator(ShopperChanges);

function idOf({ query }: FastifyRequest): string | undefined {
  return (query as { id?: string }).id?.toString();
}

/** Names the field as the form does. */
function reword(error: unknown): never {
  const label = error instanceof InvalidInput && LABELS[error.path.slice(2)];
  throw label ? new UserError(`${label} ${(error as InvalidInput).problem}`) : error;
}

/** The account's pages that are one form each. */
export function accountFormRoutes(app: FastifyInstance, services: Services): void {
  const { database, live } = services;

  function form(path: string, { page, saved, save }: Form): void {
    const handler = forShopper(services, async (shopper, request, reply) => {
      const shop = live.current;
      if (request.method !== 'POST') {
        return sendPage(reply, await page({ shop, values: saved?.(shopper, idOf(request)) ?? {} }, shopper));
      }
      const values = formFields(request);
      return submit(
        reply,
        () => save(shopper, values, reply).catch(reword),
        (problem) => page({ shop, values, problem }, shopper),
      );
    });
    app.route({ method: ['GET', 'POST'], url: `${ACCOUNT_PATH}/${path}`, handler });
  }

  async function edit(
    reply: FastifyReply,
    id: string,
    change: (details: ShopperDetails) => void,
  ): Promise<FastifyReply> {
    await database.write((tx) => editShopper(tx, id, change));
    return backToAccount(reply, 'saved');
  }

  function loginOf({ email = '' }: Shopper, { password = '' }: Record<string, string>): Login {
    return { email, password };
  }

  form('address', {
    page: (props) => <AddressPage {...props} />,
    saved({ addresses }, id) {
      const saved = addresses.find((address) => address.id === id);
      return { address_country: live.current.settings.country, name: saved?.name, ...saved?.address };
    },
    async save({ id }, fields, reply) {
      const { name, ...address } = validateAddress(fields);
      const place = checkedPlace(live.current, name, address, '$');
      return edit(reply, id, (details) => saveAddress(details, idOf(reply.request), place));
    },
  });

  form('details', {
    page: (props) => <DetailsPage {...props} />,
    saved: ({ firstName, lastName, phone }) => ({ first_name: firstName, last_name: lastName, phone }),
    async save({ id }, { first_name, last_name, phone }, reply) {
      const changes = validateDetails({ first_name, last_name, phone });
      return edit(reply, id, (details) => applyChanges(live.current, details, changes));
    },
  });

  if (!loginIssuerOf(services.deployment)) {
    form('password', {
      page: (props) => <ChangePasswordPage {...props} />,
      async save(shopper, fields, reply) {
        const visitor = visitorOf(services, reply.request);
        const signedIn = await changePassword(services, visitor, loginOf(shopper, fields), fields.next ?? '');
        await replaceSession(services, reply, signedIn);
        return backToAccount(reply, 'password');
      },
    });
  }

  form('delete', {
    page: async (props, { id }) => <DeletePage {...props} hasPassword={Boolean(await passwordInUse(services, id))} />,
    async save(shopper, fields, reply) {
      if ((await demoShoppers(services)).some(({ id }) => id === shopper.id)) {
        throw new UserError('Everyone shares the demo shoppers. Create an account of your own to try this.');
      }
      if (await passwordInUse(services, shopper.id)) {
        await withPassword(services, visitorOf(services, reply.request), loginOf(shopper, fields), deleteShopper);
      } else await database.write((tx) => deleteShopper(tx, shopper.id));
      await replaceSession(services, reply);
      const text = 'Your details are gone, and no agent can act for you here.';
      return sendPage(reply, <PlainPage shop={live.current} title="Your account is deleted" text={text} />);
    },
  });
}
