import { publicSigningKeys } from '../identity/signing-keys.ts';
import { handlerRegistry, handlersOf } from '../payments/handlers.ts';
import type { Shop } from '../shop/shop.ts';
import { type AgentProfileDocument, type RegistryEntry, UCP_VERSION } from '../ucp.ts';
import { CAPABILITIES, type CapabilityDeclaration } from './capabilities.ts';
import type { Services } from './services.ts';

export const GUEST_PROFILE_PATH = '/.well-known/ucp-agent';
export const MCP_PATH = '/mcp';

export const RELEASE_URL = `https://ucp.dev/${UCP_VERSION}`;

type Registry = Record<string, RegistryEntry[]>;

function serviceEntries(url?: string): Registry {
  const entries = (service: string): RegistryEntry[] =>
    [
      { transport: 'mcp', file: 'mcp.openrpc.json', path: MCP_PATH },
      { transport: 'rest', file: 'rest.openapi.json', path: '' },
    ].map(({ transport, file, path }) => ({
      version: UCP_VERSION,
      spec: `${RELEASE_URL}/specification/overview`,
      transport,
      schema: `${RELEASE_URL}/services/${service}/${file}`,
      endpoint: url && url + path,
    }));
  return { 'dev.ucp.shopping': entries('shopping'), 'dev.ucp.common': entries('common') };
}

function capabilityEntries(declarations: CapabilityDeclaration[], shop?: Shop): Registry {
  const listed = declarations.filter(({ isListed }) => !shop || !isListed || isListed(shop));
  const entries = listed.map(({ name, spec, schema, extends: parents, config }) => {
    const entry = {
      version: UCP_VERSION,
      spec: `${RELEASE_URL}/specification/${spec}`,
      schema: `${RELEASE_URL}/schemas/${schema}`,
      extends: parents?.length === 1 ? parents[0] : parents,
      config: shop && config?.(shop),
    };
    return [name, [entry]];
  });
  return Object.fromEntries(entries);
}

/** What the shop publishes at `/.well-known/ucp`. */
export async function shopProfile({ url, database, live }: Services): Promise<object> {
  const keys = await publicSigningKeys(database.read);
  return {
    ucp: {
      version: UCP_VERSION,
      services: serviceEntries(url),
      capabilities: capabilityEntries(CAPABILITIES, live.current),
      payment_handlers: handlerRegistry(live.current, handlersOf(live.current)),
    },
    keys,
    // Google's guides and the public validators read this name, from the release before.
    signing_keys: keys,
  };
}

/** The profile of an agent that can do all that we serve. It has no keys, so it never proves who is calling. */
export const GUEST_PROFILE: AgentProfileDocument = {
  ucp: {
    version: UCP_VERSION,
    services: serviceEntries(),
    capabilities: capabilityEntries(CAPABILITIES),
    payment_handlers: {},
  },
};
