import type { Static, TObject } from 'typebox';
import type { JsonMembers } from '../json-members.ts';
import type { Failure } from '../messages.ts';
import type { Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import type { Capability, Scope } from '../ucp.ts';
import { validator } from '../validation.ts';
import type { Caller } from './caller.ts';
import type { Services } from './services.ts';

/** An operation's reply, without the `ucp` envelope. */
export type Outcome = object | JsonMembers | Failure;

export interface OperationContext<Input> {
  services: Services;
  caller: Caller;
  visit: Visit;
  /** Of the cart, checkout or order, where the route has one. */
  id: string;
  input: Input;
  /** Runs the write that decides the outcome, in one transaction with the call's idempotency record. */
  commit(work: (tx: Sql) => Promise<Outcome>): Promise<Outcome>;
  /** The same, for a call of several transactions. `outcomeOf` gives nothing for a result that is not the last word. */
  step<T>(work: (tx: Sql) => Promise<T>, outcomeOf: (result: T) => Outcome | undefined): Promise<T>;
}

interface Declaration<Schema extends TObject> {
  /** The MCP tool's name, and OpenAPI's operation id. */
  name: string;
  title: string;
  /** Models act on this, so it is written for one. */
  description: string;
  capability: Capability;
  /** A token needs one of these. The first is the one that a challenge asks for. */
  scopes: Scope[];
  method: 'GET' | 'POST' | 'PUT';
  /** The REST route. `{id}` is MCP's `id` argument. */
  path: string;
  /** The REST body, and the MCP argument that holds it. */
  input?: { container: string; schema: Schema };
  /** The list that the reply holds even when the call fails, for the operations that have no error shape. */
  list?: 'locations' | 'products';
  effect: 'reads' | 'creates' | 'updates' | 'ends';
  run(context: OperationContext<Static<Schema>>): Outcome | Promise<Outcome>;
}

export interface Operation extends Omit<Declaration<TObject>, 'run'> {
  takesId: boolean;
  /** Completing and canceling must be safe to retry. */
  needsIdempotencyKey: boolean;
  validate(input: unknown): unknown;
  run(context: OperationContext<unknown>): Outcome | Promise<Outcome>;
}

/** Declares an operation once. Its tool, its route, its OpenAPI entry and its capability in the profile follow. */
export function operation<Schema extends TObject>(declaration: Declaration<Schema>): Operation {
  return {
    ...(declaration as unknown as Operation),
    takesId: declaration.path.includes('{id}'),
    needsIdempotencyKey: declaration.effect === 'ends',
    validate: declaration.input ? validator(declaration.input.schema) : () => undefined,
  };
}

/** The outline of a reply, which admits a failure too. UCP's own schemas give the rest, but are too large to inline. */
export function replySchema({ list }: Operation): object {
  const objects = { type: 'array', items: { type: 'object' } };
  return {
    type: 'object',
    required: list ? ['ucp', list] : ['ucp'],
    properties: { ucp: { type: 'object' }, messages: objects, ...(list && { [list]: objects }) },
  };
}
