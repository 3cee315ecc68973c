import { stringify } from 'safe-stable-stringify';
import { digest } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';
import { HOUR_MS } from '../time.ts';
import type { Call, Reply } from './call.ts';
import type { Caller } from './caller.ts';
import { ProtocolError } from './errors.ts';

declare module '../storage/database.ts' {
  interface Tables {
    idempotency_keys: KeyRow;
  }
}

interface KeyRow {
  key: string;
  /** A reply can hold a shopper's details, so it is deleted with their account. */
  shopper_id: string | null;
  fingerprint: string;
  status: number;
  reply: string;
  expires_at: number;
}

const LIFETIME_MS = 48 * HOUR_MS;

/** Thrown to undo a write when a twin of the same call has committed first. */
export class TwinCommitted extends Error {}

const select = prepare((sql, { key }: { key: string }) =>
  sql.selectFrom('idempotency_keys').selectAll().where('key', '=', key),
);

const insert = prepare((sql, { key, shopper_id, fingerprint, status, reply, expires_at }: KeyRow) =>
  sql
    .insertInto('idempotency_keys')
    .values({ key, shopper_id, fingerprint, status, reply, expires_at })
    .onConflict((conflict) => conflict.doNothing()),
);

/** A write's idempotency key, which belongs to one caller and one operation. */
export class IdempotencyKey {
  readonly #key: string;
  readonly #shopperId: string | null;
  /** Of the arguments and not the raw body, since an MCP retry has a new JSON-RPC id. */
  readonly #fingerprint: string;

  private constructor(given: string, { operation, id, input }: Call, { profile, isVerified, token }: Caller) {
    this.#shopperId = token?.shopper?.id ?? null;
    this.#key = digest(JSON.stringify([profile.url, isVerified, this.#shopperId, operation.name, given]));
    this.#fingerprint = digest(stringify([id, operation.input && input]) as string);
  }

  static of(call: Call, caller: Caller): IdempotencyKey | undefined {
    const { operation, idempotencyKey: given, transport } = call;
    if (operation.effect === 'reads' || (given === undefined && !operation.needsIdempotencyKey)) return undefined;
    if (typeof given === 'string' && given.length > 0 && given.length <= 255)
      return new IdempotencyKey(given, call, caller);
    const place = transport === 'rest' ? 'the Idempotency-Key header' : 'meta["idempotency-key"]';
    throw new ProtocolError(
      'invalid_request',
      `${operation.name} needs a new UUID, of 255 characters at most, in ${place}.`,
    );
  }

  /** The reply that this key was given before, if any. */
  async earlierReply(sql: Sql): Promise<Reply | undefined> {
    const [row] = (await select(sql, { key: this.#key })).rows;
    if (row && row.fingerprint !== this.#fingerprint) {
      throw new ProtocolError(
        'idempotency_key_conflict',
        'This idempotency key was used for another request. Use a new one.',
      );
    }
    return row && { status: row.status, json: row.reply, outcome: 'replayed' };
  }

  async record(tx: Sql, { status, json }: Reply): Promise<void> {
    const row = {
      key: this.#key,
      shopper_id: this.#shopperId,
      fingerprint: this.#fingerprint,
      status,
      reply: json,
      expires_at: Date.now() + LIFETIME_MS,
    };
    if (!(await insert(tx, row)).numAffectedRows) throw new TwinCommitted();
  }
}
