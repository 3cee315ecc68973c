import { type Credentials, request, UcpClient } from '../agent/ucp-client.ts';
import type { Hints } from '../locations/place.ts';
import { isLoopbackHost, Outbound, RefusedUrl } from '../outbound.ts';
import { fail, needs, reader, skip } from './check.ts';
import {
  type Cart,
  type Location,
  type Locations,
  type OAuthServer,
  type Product,
  type Profile,
  Reply,
  type Tool,
  type Variant,
} from './shapes.ts';

const FETCH = { timeoutMs: 15_000, maxBytes: 20 << 20 };

export type Transport = 'mcp' | 'rest';

export interface DoctorOptions {
  /** The URL of the agent profile to name. */
  profile?: string;
  /** A shopper's access token. */
  token?: string;
  apiKey?: string;
  /** What to search for, in place of the grocery guide's recipe. */
  items?: string[];
  /** Where to shop, in place of the first store's postal code. */
  postalCode?: string;
  /** For the grocery flow. MCP by default, where it is offered. */
  transport?: Transport;
  maxLatencyMs?: number;
  /** Calls the other hosts that the server names. */
  outbound?: Outbound;
}

/** A product that a search found, with the variant that an agent would take. */
export interface Choice {
  query: string;
  product: Product;
  variant: Variant;
}

export interface TlsHandshake {
  host: string;
  protocol: string | null;
  daysLeft: number;
}

/** What the checks have learned so far, for later ones to build on. */
export interface Findings {
  document?: unknown;
  profileHeaders?: Headers;
  published?: Profile;
  /** That of the release which we check. */
  profile?: Profile;
  /** Only those that may be called. */
  services?: Profile['ucp']['services'];
  tls?: TlsHandshake[];
  agentProfile?: string;
  mcpHeaders?: Record<string, string>;
  tools?: Tool[];
  issuer?: string;
  oauth?: OAuthServer;
  isAdmitted?: true;
  places?: Locations;
  store?: Location;
  context?: Hints;
  choices?: Choice[];
  cart?: Cart;
  updatedCart?: Cart;
  canceledCartId?: string;
}

const readReply = reader(Reply);

/** One run of the checks against one server. */
export class Examination {
  readonly origin: URL;
  readonly options: DoctorOptions;
  readonly outbound: Outbound;
  readonly found: Findings = {};
  readonly calls: { name: string; ms: number; reply: Reply }[] = [];
  readonly openCarts = new Set<string>();

  constructor(origin: string, options: DoctorOptions) {
    this.origin = new URL(origin);
    this.options = options;
    this.outbound = options.outbound ?? new Outbound({ allowLoopback: isLoopbackHost(this.origin.hostname) });
  }

  /** Throws unless an agent may follow this URL. */
  checkUrl(what: string, url: string): void {
    if (URL.parse(url)?.origin === this.origin.origin) return;
    try {
      this.outbound.check(url);
    } catch (error) {
      const isLocal = isLoopbackHost(URL.parse(url)?.hostname ?? '');
      fail(`Agents cannot use ${what}, ${url}: ${isLocal ? 'it is on loopback' : (error as Error).message}.`);
    }
  }

  /** Follows no redirect. The server may be on a private network, but cannot send us to other hosts there. */
  async get(url: string): Promise<Response> {
    if (URL.parse(url)?.origin === this.origin.origin) return request(url, { redirect: 'manual' });
    this.checkUrl('this URL', url);
    try {
      const { status, headers, body } = await this.outbound.send(url, FETCH);
      const fields = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
      return new Response(body.length > 0 ? new Uint8Array(body) : null, { status, headers: fields });
    } catch (error) {
      return fail(
        `${error instanceof RefusedUrl ? 'Agents cannot use' : 'Could not read'} ${url}: ${(error as Error).message}.`,
      );
    }
  }

  /** The body of a response to `get`, which must be JSON and not a redirect. */
  async json(url: string, response: Response): Promise<unknown> {
    const location = response.headers.get('location');
    const text = await response.text();
    if (response.status !== 200) {
      const said = location ? `, a redirect to ${location}` : text.startsWith('{') ? `: ${text.slice(0, 300)}` : '';
      fail(`${url} answered with status ${response.status}${said}.`);
    }
    try {
      return JSON.parse(text);
    } catch {
      return fail(`${url} is not JSON.`);
    }
  }

  offers(capability: string): boolean {
    return capability in (needs(this.found.profile, 'the profile').ucp.capabilities ?? {});
  }

  /** The shopping service's. */
  endpoint(transport: Transport): string | undefined {
    const entries = needs(this.found.services, 'an endpoint')['dev.ucp.shopping'];
    return entries?.find((entry) => entry.transport === transport)?.endpoint;
  }

  /** The caller's own credentials, as headers. */
  get identity(): Record<string, string> {
    const { token, apiKey } = this.options;
    return { ...(token && { authorization: `Bearer ${token}` }), ...(apiKey && { 'x-api-key': apiKey }) };
  }

  client(transport = this.options.transport, credentials?: Partial<Credentials>): UcpClient {
    const offered = Object.entries(needs(this.found.services, 'an endpoint'));
    const services = Object.fromEntries(
      offered.map(([name, entries]) => [name, entries.filter((entry) => !transport || entry.transport === transport)]),
    );
    const profileUrl = needs(this.found.agentProfile, 'an endpoint');
    const headers = { ...this.identity, ...this.found.mcpHeaders };
    return new UcpClient({ ucp: { version: '', services } }, { profileUrl, headers, ...credentials });
  }

  /** Skips the running check unless the server has this capability and has let us in. */
  require(capability: string): void {
    if (!this.offers(capability)) skip(`needs ${capability}`);
    needs(this.found.isAdmitted, 'a call to be accepted');
  }

  /** Calls an operation, and keeps its time and reply for the checks that look at them all. */
  async call(name: string, input: object, id?: string): Promise<Reply> {
    const start = performance.now();
    const payload = await this.client().call(name, input, id);
    const ms = performance.now() - start;
    // Before anything can fail, so that even a faulty cart is canceled.
    if (name === 'create_cart' && 'id' in payload && typeof payload.id === 'string') this.openCarts.add(payload.id);
    const reply = readReply(`the reply to ${name}`, payload);
    this.calls.push({ name, ms, reply });
    return reply;
  }

  /** The same, for a call that must not end in a business error. */
  async succeed(name: string, input: object, id?: string): Promise<Reply> {
    const reply = await this.call(name, input, id);
    if (reply.ucp?.status === 'error') fail(`${name} failed: ${messagesOf(reply)}`);
    return reply;
  }
}

export function messagesOf({ messages = [] }: Reply): string {
  return messages.map(({ content }) => content).join(' ') || 'The reply gives no reason.';
}
