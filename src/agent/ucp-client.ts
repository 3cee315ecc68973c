import { randomUUID } from 'node:crypto';
import { UserError } from '../errors.ts';
import type { Message } from '../messages.ts';
import type { Operation } from '../protocol/operation.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';

const TIMEOUT_MS = 30_000;

export interface ServiceEntry {
  transport: string;
  endpoint?: string;
}

export interface BusinessProfile {
  ucp: { version: string; services: Record<string, ServiceEntry[]>; capabilities?: Record<string, unknown> };
}

export interface Payload {
  ucp?: { status?: string };
  messages?: Message[];
}

export interface Credentials {
  profileUrl: string;
  token?: string;
  /** Sent with every call. */
  headers?: Record<string, string>;
}

/** The server answered with a protocol error, or with no payload. */
export class BadAnswer extends UserError {
  readonly response: Response;

  constructor(message: string, response: Response) {
    super(message);
    this.response = response;
  }
}

/** `fetch`, with a time limit and a message that names what went wrong. */
export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  try {
    return await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new UserError(`Could not reach ${url}: ${cause.message || cause.code}.`);
  }
}

/** The JSON of a response, or of the last event where an MCP server answers with a stream. */
export async function readJson<T>(response: Response): Promise<T> {
  const text = await response.text();
  const isStream = response.headers.get('content-type')?.includes('text/event-stream');
  try {
    return JSON.parse(
      isStream
        ? (text
            .match(/^data:.*/gm)
            ?.at(-1)
            ?.slice(5) ?? '')
        : text,
    );
  } catch {
    throw new BadAnswer(`${response.url} answered with status ${response.status} and no JSON.`, response);
  }
}

/** Calls any UCP server's operations as an agent does: over MCP where it is offered, else over REST. */
export class UcpClient {
  readonly #profile: BusinessProfile;
  readonly #credentials: Credentials;

  constructor(profile: BusinessProfile, credentials: Credentials) {
    this.#profile = profile;
    this.#credentials = credentials;
  }

  offers(capability: string): boolean {
    return capability in (this.#profile.ucp.capabilities ?? {});
  }

  async call<Reply extends Payload>(name: string, input: object, id?: string): Promise<Reply> {
    const operation = OPERATIONS.find((candidate) => candidate.name === name) as Operation;
    const { services } = this.#profile.ucp;
    const entries = services[operation.capability.split('.', 3).join('.')] ?? services['dev.ucp.shopping'] ?? [];
    const endpoint = (transport: string): string | undefined =>
      entries.find((entry) => entry.transport === transport)?.endpoint;
    const [mcp, rest] = [endpoint('mcp'), endpoint('rest')];
    if (mcp) return this.#overMcp(mcp, operation, input, id);
    if (rest) return this.#overRest(rest, operation, input, id);
    throw new UserError(`The shop's profile names no MCP or REST endpoint for ${name}.`);
  }

  #headers(): Record<string, string> {
    const { token, headers } = this.#credentials;
    return { 'content-type': 'application/json', ...headers, ...(token && { authorization: `Bearer ${token}` }) };
  }

  async #overMcp<Reply>(
    endpoint: string,
    { name, input: declared, effect }: Operation,
    input: object,
    id?: string,
  ): Promise<Reply> {
    const meta = {
      'ucp-agent': { profile: this.#credentials.profileUrl },
      'idempotency-key': effect === 'reads' ? undefined : randomUUID(),
    };
    const params = { name, arguments: { meta, id, ...(declared && { [declared.container]: input }) } };
    const response = await request(endpoint, {
      method: 'POST',
      headers: { ...this.#headers(), accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    });
    type Answer = { result?: { structuredContent?: Reply }; error?: { message: string }; content?: string };
    const { result, error, content } = await readJson<Answer>(response);
    if (result?.structuredContent) return result.structuredContent;
    const cause = error?.message ?? content ?? 'the reply has no structuredContent.';
    throw new BadAnswer(`${name} was refused: ${cause}`, response);
  }

  async #overRest<Reply>(endpoint: string, { name, method, path }: Operation, input: object, id = ''): Promise<Reply> {
    const response = await request(endpoint + path.replace('{id}', encodeURIComponent(id)), {
      method,
      headers: {
        ...this.#headers(),
        'ucp-agent': `profile=${JSON.stringify(this.#credentials.profileUrl)}`,
        'request-id': randomUUID(),
        'idempotency-key': randomUUID(),
      },
      body: method === 'GET' ? undefined : JSON.stringify(input),
    });
    const body = await readJson<Reply & { content?: string }>(response);
    if (response.ok) return body;
    throw new BadAnswer(`${name} was refused: ${body.content ?? `status ${response.status}.`}`, response);
  }
}
