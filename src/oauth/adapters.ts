import { type Adapter, type AdapterFactory, type AdapterPayload, errors } from 'oidc-provider';
import { findClient, keepClient } from '../accounts/clients.ts';
import { deleteGrant, findGrant, renewGrant } from '../accounts/grants.ts';
import { findTokenHolder, revokeAccessToken, saveAccessToken } from '../identity/access-tokens.ts';
import type { Database } from '../storage/database.ts';
import {
  consumeRecord,
  deleteRecord,
  findRecord,
  insertRecord,
  keyOf,
  requireGrant,
  retireRefreshTokens,
} from './records.ts';
import { scopesAskedFor } from './request-rules.ts';

async function nothing(): Promise<undefined> {
  return undefined;
}

/**
 * What a kind does not override, we do not keep. So the library has no sessions: the shopper's own is the only one, and
 * each link is asked for anew. Nor is there anything to revoke by grant, as its rows go when it does.
 */
const KEEPS_NOTHING: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  revokeByGrantId: nothing,
};

function records(database: Database, kind: string): Partial<Adapter> {
  return {
    async find(id) {
      const payload = await findRecord(database.read, keyOf(kind, id));
      return payload && { ...payload, jti: id };
    },
    destroy: (id) => database.write((tx) => deleteRecord(tx, keyOf(kind, id))),
  };
}

function interactions(database: Database, kind: string): Partial<Adapter> {
  return {
    ...records(database, kind),
    upsert: (id, payload) =>
      database.write(async (tx) => {
        await deleteRecord(tx, keyOf(kind, id));
        await insertRecord(tx, keyOf(kind, id), payload);
      }),
  };
}

function usedAssertions(database: Database, kind: string): Partial<Adapter> {
  return {
    async upsert(id, payload) {
      const isNew = await database.write((tx) => insertRecord(tx, keyOf(kind, id), payload));
      if (!isNew) throw new errors.InvalidClientAuth('client assertion tokens must only be used once');
    },
  };
}

function codes(database: Database, kind: string): Partial<Adapter> {
  return {
    ...records(database, kind),
    upsert: (id, payload) =>
      database.write(async (tx) => {
        await requireGrant(tx, payload.grantId as string);
        await insertRecord(tx, keyOf(kind, id), payload, payload.grantId);
      }),
    // The library's own check comes before this, so two requests at once would both pass it.
    async consume(id) {
      const isFirst = await database.write((tx) => consumeRecord(tx, keyOf(kind, id)));
      if (!isFirst) throw new errors.InvalidGrant('authorization code already consumed');
    },
  };
}

function refreshTokens(database: Database, kind: string): Partial<Adapter> {
  return {
    ...records(database, kind),
    // The library ends the grant next, and that must not be left undone with the token already gone.
    destroy: nothing,
    upsert: (id, payload) =>
      database.write(async (tx) => {
        const grantId = payload.grantId as string;
        await requireGrant(tx, grantId);
        // Whoever steals a public client's token needs nothing else to use it.
        const client = await findClient(tx, payload.clientId as string);
        const isPublic = client?.metadata.token_endpoint_auth_method === 'none';
        await retireRefreshTokens(tx, grantId, payload.rotations ?? 0, isPublic);
        await insertRecord(tx, keyOf(kind, id), payload, grantId);
        await renewGrant(tx, grantId);
        // It may have been released just as the shopper was linking it.
        await keepClient(tx, payload.clientId as string);
      }),
  };
}

function accessTokens(database: Database, kind: string): Partial<Adapter> {
  return {
    upsert: (id, { clientId = '', accountId: shopperId, grantId, scope = '' }) =>
      database.write(async (tx) => {
        if (grantId) await requireGrant(tx, grantId);
        const client = await findClient(tx, clientId);
        if (!client) throw new errors.InvalidClientAuth('client not found');
        const scopes = grantId ? scope : scopesAskedFor(scope);
        await saveAccessToken(tx, id, { clientId, shopperId, grantId, scopes, platform: client.platform });
      }),
    async find(id) {
      const clientId = await findTokenHolder(database.read, id);
      return clientId ? { jti: id, kind, clientId } : undefined;
    },
    destroy: (id) => database.write((tx) => revokeAccessToken(tx, id)),
  };
}

function grants(database: Database): Partial<Adapter> {
  return {
    async find(id) {
      const grant = await findGrant(database.read, id);
      return (
        grant && { jti: id, accountId: grant.shopperId, clientId: grant.clientId, openid: { scope: grant.scopes } }
      );
    },
    destroy: (id) => database.write((tx) => deleteGrant(tx, id)),
  };
}

function clients(database: Database): Partial<Adapter> {
  return {
    async find(id) {
      const client = id.includes('\0') ? undefined : await findClient(database.read, id);
      return client && ({ ...client.metadata, client_id: id, client_secret: client.secretHash } as AdapterPayload);
    },
  };
}

const KINDS: Record<string, (database: Database, kind: string) => Partial<Adapter>> = {
  AccessToken: accessTokens,
  AuthorizationCode: codes,
  Client: clients,
  ClientCredentials: accessTokens,
  Grant: grants,
  Interaction: interactions,
  RefreshToken: refreshTokens,
  ReplayDetection: usedAssertions,
};

/** Keeps the library's models in our tables, so that all nodes share them. */
export function adaptersFor(database: Database): AdapterFactory {
  return (kind) => ({ ...KEEPS_NOTHING, ...KINDS[kind]?.(database, kind) });
}
