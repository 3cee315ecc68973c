import type { IncomingHttpHeaders } from 'node:http';
import type { Operation } from './operation.ts';

/** The HTTP request that carried a call, as far as it bears on who is calling. */
export interface Carrier {
  method: string;
  /** The path and query, as sent. */
  url: string;
  headers: IncomingHttpHeaders;
  /** The raw bytes, which a signature's digest covers. */
  body: Buffer | undefined;
  /** The client's address; behind a trusted proxy, the one that the proxy reports. */
  ip: string;
  /** Its `Request-Id`, for the log. */
  id?: string;
}

/** One call of an operation, as a way in has parsed it. Nothing in it has been checked yet. */
export interface Call {
  operation: Operation;
  transport: 'rest' | 'mcp' | 'stdio';
  id: unknown;
  input: unknown;
  profileUrl: string | undefined;
  idempotencyKey: unknown;
  /** Over stdio it holds only the token, if there is one. */
  carrier: Carrier;
}

export interface Reply {
  status: number;
  /** The payload, the same on every transport. */
  json: string;
  /** `ok`, `replayed` for a repeated idempotency key, or the code of a failure's first message. */
  outcome: string;
}
