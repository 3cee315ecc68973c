import { createPrivateKey, generateKeyPair, type JsonWebKey, type KeyObject } from 'node:crypto';
import { promisify } from 'node:util';
import { LRUCache } from 'lru-cache';
import { randomSecret } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';
import { DAY_MS, MINUTE_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    signing_keys: SigningKeyRow;
  }
}

export interface SigningKeyRow {
  kid: string;
  /** With the private part. */
  jwk: string;
  signs_from: number;
  /** Set once the key has a successor. */
  published_until: number | null;
}

const LOCK = 'signing keys';
/** Our profile may be kept for five minutes by a cache in front of us, and then for five more by a platform. */
const ANNOUNCED_MS = 10 * MINUTE_MS;
const GRACE_MS = 7 * DAY_MS;

const selectPublished = prepare((sql, { now }: { now: number }) =>
  sql
    .selectFrom('signing_keys')
    .selectAll()
    .where((eb) => eb.or([eb('published_until', 'is', null), eb('published_until', '>', now)]))
    .orderBy('signs_from', 'desc'),
);

/** The newest first. They are read for each use, so that every node follows a rotation at once. */
export async function listSigningKeys(sql: Sql): Promise<SigningKeyRow[]> {
  return (await selectPublished(sql, { now: Date.now() })).rows;
}

export async function publicSigningKeys(sql: Sql): Promise<JsonWebKey[]> {
  return (await listSigningKeys(sql)).map(({ kid, jwk }) => {
    const { kty, crv, x, y } = JSON.parse(jwk) as JsonWebKey;
    return { kid, kty, crv, x, y, use: 'sig', alg: 'ES256' };
  });
}

/** The newest key whose time has come; on a node whose clock is behind, the oldest. */
export function keyInUse(keys: SigningKeyRow[]): SigningKeyRow | undefined {
  return keys.find((key) => key.signs_from <= Date.now()) ?? keys.at(-1);
}

const privateKeys = new LRUCache<string, KeyObject>({
  max: 4,
  memoMethod: (jwk) => createPrivateKey({ key: JSON.parse(jwk), format: 'jwk' }),
});

export async function currentSigningKey(sql: Sql): Promise<{ kid: string; key: KeyObject }> {
  const row = keyInUse(await listSigningKeys(sql));
  if (!row) throw new Error('The shop has no signing key.');
  return { kid: row.kid, key: privateKeys.memo(row.jwk) };
}

async function newKey(signsFrom: number): Promise<SigningKeyRow> {
  const { privateKey } = await promisify(generateKeyPair)('ec', { namedCurve: 'P-256' });
  return {
    kid: `${new Date().toISOString().slice(0, 10)}-${randomSecret(6)}`,
    jwk: JSON.stringify(privateKey.export({ format: 'jwk' })),
    signs_from: signsFrom,
    published_until: null,
  };
}

/** Makes the shop's first key. Of nodes that start together, one does. */
export async function ensureSigningKey(database: Database): Promise<void> {
  if ((await listSigningKeys(database.read)).length > 0) return;
  const key = await newKey(Date.now());
  await database.write(async (tx) => {
    await database.lock(tx, LOCK);
    if ((await listSigningKeys(tx)).length === 0) await tx.insertInto('signing_keys').values(key).execute();
  });
}

/** Publishes a new key, which signs once platforms can know it. Compromised keys go at once, and it signs at once. */
export async function rotateSigningKey(database: Database, { compromised = false } = {}): Promise<SigningKeyRow> {
  await ensureSigningKey(database);
  const key = await newKey(Date.now() + (compromised ? 0 : ANNOUNCED_MS));
  await database.write(async (tx) => {
    await database.lock(tx, LOCK);
    const all = tx.deleteFrom('signing_keys');
    await (compromised ? all : all.where('published_until', '<=', Date.now())).execute();
    await tx
      .updateTable('signing_keys')
      .set({ published_until: key.signs_from + GRACE_MS })
      .where('published_until', 'is', null)
      .execute();
    await tx.insertInto('signing_keys').values(key).execute();
  });
  return key;
}
