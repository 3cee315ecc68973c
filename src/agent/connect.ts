import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UserError } from '../errors.ts';
import { isLoopbackHost } from '../outbound.ts';
import { GUEST_PROFILE, GUEST_PROFILE_PATH } from '../protocol/discovery.ts';
import { PROFILE_PATH } from '../ucp.ts';
import { printable } from './printable.ts';
import { type BusinessProfile, readJson, request, UcpClient } from './ucp-client.ts';

export interface ConnectOptions {
  /** The URL of the agent profile to name. */
  profile?: string;
  token?: string;
}

export function shopOrigin(text: string): string {
  const hasScheme = text.includes('://');
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new UserError(`"${text}" is not the URL of a shop.`);
  if (!hasScheme && isLoopbackHost(url.hostname)) url.protocol = 'http:';
  return url.origin;
}

/** Discovers the shop at `url`, and lets `work` call it. */
export async function withShop<T>(
  url: string,
  options: ConnectOptions,
  work: (client: UcpClient) => Promise<T>,
): Promise<T> {
  try {
    return await connect(url, options, work);
  } catch (error) {
    throw error instanceof UserError ? new UserError(printable(error.message)) : error;
  }
}

async function connect<T>(url: string, options: ConnectOptions, work: (client: UcpClient) => Promise<T>): Promise<T> {
  const address = shopOrigin(url) + PROFILE_PATH;
  const response = await request(address);
  const business = await readJson<Partial<BusinessProfile> & { content?: string }>(response);
  const { ucp } = business ?? {};
  if (!ucp?.services) throw new UserError(`${address} is not a UCP profile. ${business?.content ?? ''}`.trim());

  return withAgentProfile({ ucp }, options.profile, (profileUrl) =>
    work(new UcpClient({ ucp }, { profileUrl, token: options.token })),
  );
}

/** Gives `work` the agent profile to name: the given one, else the shop's guest profile, else one on loopback. */
export async function withAgentProfile<T>(
  business: BusinessProfile,
  given: string | undefined,
  work: (profileUrl: string) => Promise<T>,
): Promise<T> {
  const named = given ?? (await guestProfileOf(business));
  if (named) return work(named);

  const host = createServer((_request, reply) => {
    reply.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'public, max-age=300' });
    reply.end(JSON.stringify(GUEST_PROFILE));
  });
  await once(host.listen(0, '127.0.0.1'), 'listening');
  const profileUrl = `http://127.0.0.1:${(host.address() as AddressInfo).port}/agent.json`;
  return work(profileUrl).finally(() => host.close());
}

/** A shop of ours knows its guest profile by its public URL, which its endpoints give. */
async function guestProfileOf({ ucp }: BusinessProfile): Promise<string | undefined> {
  const endpoint = Object.values(ucp.services)
    .flat()
    .find((entry) => entry.endpoint)?.endpoint;
  const url = URL.parse(GUEST_PROFILE_PATH, endpoint)?.href;
  const response = url ? await request(url).catch(() => undefined) : undefined;
  const document = response?.ok ? ((await response.json().catch(() => null)) as Partial<BusinessProfile> | null) : null;
  return document?.ucp ? url : undefined;
}
