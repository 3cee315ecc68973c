import type { Readable } from 'node:stream';
import Type, { type Static, type TObject } from 'typebox';
import type { AdminScope } from '../identity/admin-keys.ts';
import type { Services } from '../protocol/services.ts';
import { digest } from '../secrets.ts';
import { validator } from '../validation.ts';

export interface AdminContext<Query, Body> {
  services: Services;
  /** Who is calling, for records of who changed what. */
  actor: string;
  /** The `{name}` parts of the path. */
  params: Record<string, string>;
  query: Query;
  body: Body;
  /** The request's bytes, for a route that takes an upload. It must bound what it reads. */
  upload: Readable;
  /** Words for the record of changes, in place of the request itself. */
  note(detail: string): void;
}

/** A reply that is a file to save and not JSON. */
export class Download {
  readonly name: string;
  readonly type: string;
  readonly content: Readable | string;

  constructor(name: string, type: string, content: Readable | string) {
    this.name = name;
    this.type = type;
    this.content = content;
  }
}

/** A JSON reply with a status other than 200. */
export class WithStatus {
  readonly status: number;
  readonly body: object;

  constructor(status: number, body: object) {
    this.status = status;
    this.body = body;
  }
}

interface Declaration<Query extends TObject, Body extends TObject> {
  /** OpenAPI's operation id. */
  name: string;
  summary: string;
  scope: AdminScope;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below `/admin/api`. */
  path: string;
  /** Numbers and booleans are converted from the query's text. */
  query?: Query;
  body?: Body;
  /** In bytes, where a JSON body may be larger than 1 MB. */
  bodyLimit?: number;
  /** The body is a file, and is left unread in `upload`. */
  takesUpload?: true;
  /** The reply gets an ETag, which `versionOf` gives. */
  isVersioned?: true;
  /** Describes the JSON reply in OpenAPI. */
  reply?: object;
  /** Gives JSON, a `Download`, a `WithStatus`, or nothing for 204. A `UserError` becomes 400, 404 or 409. */
  run(context: AdminContext<Static<Query>, Static<Body>>): Promise<object | undefined>;
}

export interface AdminRoute extends Omit<Declaration<TObject, TObject>, 'run'> {
  validateQuery(query: unknown): unknown;
  validateBody(body: unknown): unknown;
  run(context: AdminContext<unknown, unknown>): Promise<object | undefined>;
}

export function versionOf(document: object): string {
  return digest(JSON.stringify(document));
}

/** Declares a route of the admin API once, for both the router and OpenAPI. */
export function adminRoute<Query extends TObject, Body extends TObject>(
  declaration: Declaration<Query, Body>,
): AdminRoute {
  return {
    ...(declaration as unknown as AdminRoute),
    validateQuery: validator(declaration.query ?? Type.Object({}), { fromText: true }),
    validateBody: validator(declaration.body ?? Type.Object({})),
  };
}
