import * as openid from 'openid-client';
import { parseClientMetadata } from '../../src/accounts/client-metadata.ts';
import { addVerifiedClient } from '../../src/accounts/clients.ts';
import { createPlatformKey } from '../../src/identity/platform-keys.ts';
import { digest } from '../../src/secrets.ts';
import { ALL_SCOPES } from '../../src/ucp.ts';
import { configure, link, REDIRECT_URI, visitorAs } from '../accounts/linking.ts';
import { CORNER_SHOP } from '../checkout/buying.ts';
import { startPlatform } from './platform.ts';

export const ROOMY_SHOP = {
  ...CORNER_SHOP,
  settings: { pickup: { capacity: 10_000 }, delivery: { capacity: 10_000 } },
};

export const OWNER = 'owner@example.com';
export const SAVED_ADDRESS = {
  id: 'addr_owner',
  name: 'Home',
  usedAt: 1,
  address: {
    street_address: '17 Hidden Lane',
    address_locality: 'Chicago',
    postal_code: '60614',
    address_country: 'US',
  },
};

/** One shopper, the owner, who links their account at one platform by OAuth, and everyone else who might call. */
export async function startCallers(shop) {
  const [platform, rival] = await Promise.all([startPlatform(), startPlatform()]);
  const metadata = { client_name: 'Platform', redirect_uris: [REDIRECT_URI], grant_types: ['client_credentials'] };
  const { id, secret } = await shop.database.write((tx) =>
    addVerifiedClient(tx, parseClientMetadata(metadata), platform.profile),
  );
  const client = await configure(shop, { client_id: id, client_secret: secret });
  const tokenOf = async (email, scopes = ALL_SCOPES, details?) =>
    (await link(await visitorAs(shop, email, details), client, { scope: scopes.join(' ') })).access_token;
  const apiKey = async ({ profile }) => ({
    profile,
    headers: { 'x-api-key': (await shop.database.write((tx) => createPlatformKey(tx, profile))).secret },
  });

  const token = await tokenOf(OWNER, ALL_SCOPES, { addresses: [SAVED_ADDRESS] });
  const expired = await shop.token(OWNER);
  await shop.database.write((tx) =>
    tx.updateTable('access_tokens').set({ expires_at: Date.now() }).where('hash', '=', digest(expired)).execute(),
  );

  return {
    platform,
    /** The options with which each one calls. */
    as: {
      guest: {},
      impostor: { profile: platform.profile },
      platform: platform.signed,
      platformByKey: await apiKey(platform),
      platformByToken: { profile: platform.profile, token: (await openid.clientCredentialsGrant(client)).access_token },
      otherPlatform: rival.signed,
      otherPlatformByKey: await apiKey(rival),
      owner: { profile: platform.profile, token },
      ownerElsewhere: { ...rival.signed, token: await shop.token(OWNER) },
      otherShopper: { profile: platform.profile, token: await tokenOf('neighbour@example.com') },
      stolenToken: { ...rival.signed, token },
      expiredToken: { ...platform.signed, token: expired },
    },
    /** The owner, with every scope but these. */
    async lacking(scopes) {
      const rest = ALL_SCOPES.filter((scope) => !scopes.includes(scope));
      return { ...platform.signed, token: await shop.token(OWNER, { scopes: rest }) };
    },
    stop: () => Promise.all([platform.stop(), rival.stop()]),
  };
}
