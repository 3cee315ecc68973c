import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import type { BenchRequest } from '../../bench/support/load.ts';
import type { Operation } from '../../src/protocol/operation.ts';
import { OPERATIONS } from '../../src/protocol/operations/index.ts';

const RETRY_PAUSE_MS = 50;
/** A payment that is cut short again and again waits out a lease of a minute each time. */
const GIVE_UP_MS = 600_000;

export interface Call {
  name: string;
  transport?: 'mcp' | 'rest';
  id?: unknown;
  input?: unknown;
  key?: unknown;
  token?: string;
  profile?: unknown;
}

// biome-ignore lint/suspicious/noExplicitAny: drills read replies as any agent does, without the server's types
export type Payload = any;

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** On either transport: what the operation gave, or the protocol error. */
  payload: Payload;
}

export type RawRequest = Omit<BenchRequest, 'method'> & { method: string };

export function operationOf(name: string): Operation {
  return OPERATIONS.find((operation) => operation.name === name) as Operation;
}

/** An agent that keeps count of what it is told. */
export class Client {
  readonly url: string;
  /** How often each status came. 0 is a connection that failed. */
  readonly statuses = new Map<number, number>();
  readonly #profile: string;
  readonly #pool: Pool;

  constructor(url: string, profile = `${url}/.well-known/ucp-agent`) {
    this.url = url;
    this.#profile = profile;
    this.#pool = new Pool(url, { headersTimeout: GIVE_UP_MS });
  }

  requestFor({ name, transport = 'rest', id, input, key, token, profile = this.#profile }: Call): RawRequest {
    const { method, path, input: declared } = operationOf(name);
    const headers: Record<string, string> = { 'content-type': 'application/json' };
    if (token) headers.authorization = `Bearer ${token}`;
    if (transport === 'mcp') {
      const meta = { 'ucp-agent': { profile }, 'idempotency-key': key };
      const params = { name, arguments: { meta, id, ...(declared && { [declared.container]: input }) } };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
      return { method: 'POST', path: '/mcp', headers, body };
    }
    headers['ucp-agent'] = `profile="${inHeader(profile)}"`;
    if (key !== undefined) headers['idempotency-key'] = inHeader(key);
    const body = method === 'GET' ? undefined : JSON.stringify(input === undefined ? {} : input);
    return { method, path: path.replace('{id}', () => inPath(id)), headers, body };
  }

  async exchange(request: RawRequest): Promise<Answer> {
    const answer = await this.#read(request as BenchRequest).catch(
      (error: Error): Answer => ({ status: 0, headers: {}, text: error.message, payload: undefined }),
    );
    this.statuses.set(answer.status, (this.statuses.get(answer.status) ?? 0) + 1);
    return answer;
  }

  get(path: string): Promise<Answer> {
    return this.exchange({ method: 'GET', path, headers: {} });
  }

  send(call: Call): Promise<Answer> {
    return this.exchange(this.requestFor(call));
  }

  /** Repeats the request through outages: failed connections, and 503 with `Retry-After`. */
  async persist(request: RawRequest): Promise<Answer> {
    const deadline = performance.now() + GIVE_UP_MS;
    for (;;) {
      const answer = await this.exchange(request);
      const isOutage = answer.status === 0 || (answer.status === 503 && answer.headers['retry-after']);
      if (!isOutage || performance.now() > deadline) return answer;
      await sleep(RETRY_PAUSE_MS);
    }
  }

  /** The payload of a call that must get through in the end. */
  async insist(call: Call): Promise<Payload> {
    const { status, text, payload } = await this.persist(this.requestFor(call));
    if (status < 300 && payload?.ucp) return payload;
    throw new Error(`${call.name} answered ${status}: ${text}`);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  async #read(request: BenchRequest): Promise<Answer> {
    const { statusCode, headers, body } = await this.#pool.request(request);
    const text = await body.text();
    const json = text && headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
    const payload = json?.jsonrpc ? (json.result?.structuredContent ?? json.error?.data ?? json) : json;
    return { status: statusCode, headers, text, payload };
  }
}

function asText(value: unknown): string {
  return Buffer.from(typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).toString();
}

export function inPath(value: unknown): string {
  return encodeURIComponent(asText(value).slice(0, 1000));
}

/** What HTTP lets a header carry. */
export function inHeader(value: unknown): string {
  return asText(value)
    .replace(/[^ -~\xa0-\xff]/g, '?')
    .slice(0, 5000);
}
