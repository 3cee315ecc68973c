import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { onTestFinished } from 'vitest';
import { shopForTest } from '../support/shop.ts';

const CLIENT = { client_id: 'shop', client_secret: 'a secret: with + signs' };
const FORM =
  '<!doctype html><form method="post"><label>Card number <input name="sub"></label><button>Enter</button></form>';

/** A shop, and a chain's OpenID Connect provider at which anyone in `people` signs in by naming their subject. */
export async function shopWithOwnLogin(people, configuration = {}) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  // Another host name than the shop's, so that a browser treats it as another site.
  const issuer = `http://localhost:${server.address().port}`;
  const deployment = { loginIssuer: issuer, loginClientId: CLIENT.client_id, loginClientSecret: CLIENT.client_secret };
  const shop = await shopForTest({ deployment: { ...deployment, logLevel: 'silent' } });
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${shop.url}/account/callback`] }],
    claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['given_name', 'family_name'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_ctx, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    ...configuration,
  });
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('sub');
    if (!people[accountId]) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });
  return { shop, issuer, server };
}
