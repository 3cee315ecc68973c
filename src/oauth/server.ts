import type { IncomingMessage } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { ErrorOut, InteractionResults, Provider } from 'oidc-provider';
import { findClient, type OAuthClient } from '../accounts/clients.ts';
import { createGrant } from '../accounts/grants.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Scope } from '../ucp.ts';

/** An agent's request to link, which the shopper has yet to answer. */
export interface LinkRequest {
  client: OAuthClient;
  scopes: Scope[];
  redirectUri: string;
}

const providers = new WeakMap<Runtime, Promise<Provider>>();
const unshownErrors = new WeakMap<IncomingMessage, ErrorOut>();

/** The library is loaded on first use, to keep start-up short. */
function providerOf(runtime: Runtime): Promise<Provider> {
  const provider =
    providers.get(runtime) ??
    import('./provider.ts').then(({ createProvider }) =>
      createProvider(runtime, (ctx, error) => {
        if (ctx.method === 'POST') ctx.body = error;
        else {
          ctx.respond = false;
          unshownErrors.set(ctx.req, error);
        }
      }),
    );
  providers.set(runtime, provider);
  return provider;
}

/** Lets the library answer. If a browser's request cannot go on, nothing is sent and the reason is given. */
export async function passToProvider(runtime: Runtime, { request, raw }: FastifyReply): Promise<ErrorOut | undefined> {
  const { protocol, host } = new URL(runtime.url);
  // The library builds its URLs and cookies from these, so they are never the caller's.
  const forwarded = { 'x-forwarded-proto': protocol.slice(0, -1), 'x-forwarded-host': host };
  Object.assign(request.raw.headers, forwarded, { 'x-forwarded-for': request.ip });
  raw.setHeader('request-id', request.id);
  await (await providerOf(runtime)).callback()(request.raw, raw);
  return unshownErrors.get(request.raw);
}

/** Nothing once it has expired or been answered, or in another browser than the one that the agent sent here. */
export async function findLinkRequest(runtime: Runtime, reply: FastifyReply): Promise<LinkRequest | undefined> {
  const provider = await providerOf(runtime);
  const interaction = await provider.interactionDetails(reply.request.raw, reply.raw).catch((error: Error) => {
    if (error.name !== 'SessionNotFound') throw error;
  });
  if (!interaction) return undefined;
  const params = interaction.params as Record<'client_id' | 'scope' | 'redirect_uri', string>;
  const client = await findClient(runtime.database.read, params.client_id);
  return client && { client, scopes: params.scope.split(' ') as Scope[], redirectUri: params.redirect_uri };
}

async function answer(runtime: Runtime, reply: FastifyReply, result: InteractionResults): Promise<FastifyReply> {
  const provider = await providerOf(runtime);
  return reply.redirect(await provider.interactionResult(reply.request.raw, reply.raw, result), 303);
}

export async function allowLink(
  runtime: Runtime,
  reply: FastifyReply,
  { client, scopes }: LinkRequest,
  shopperId: string,
): Promise<FastifyReply> {
  const grant = { shopperId, clientId: client.id, scopes: scopes.join(' ') };
  const grantId = await runtime.database.write((tx) => createGrant(tx, grant));
  return answer(runtime, reply, { login: { accountId: shopperId }, consent: { grantId } });
}

export function refuseLink(runtime: Runtime, reply: FastifyReply): Promise<FastifyReply> {
  return answer(runtime, reply, { error: 'access_denied', error_description: 'The shopper did not allow the link.' });
}
