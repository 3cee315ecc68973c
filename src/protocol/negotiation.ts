import type { JsonWebKey } from 'node:crypto';
import { isIP } from 'node:net';
import { isForVerifying } from '../signatures/public-keys.ts';
import { type AgentProfileDocument, type Capability, type RegistryEntry, UCP_VERSION } from '../ucp.ts';
import { CAPABILITIES } from './capabilities.ts';
import { ProtocolError } from './errors.ts';

export interface Envelope {
  version: string;
  capabilities: Record<string, { version: string }[]>;
}

/** An agent platform's profile, with what it and this shop have in common. */
export class AgentProfile {
  /** Empty for an MCP client that has no profile. */
  readonly url: string;
  readonly document: AgentProfileDocument;
  readonly capabilities: ReadonlySet<string>;
  readonly #entries: Map<string, RegistryEntry | undefined>;
  readonly #envelopes = new Map<Capability, Envelope>();

  constructor(url: string, document: AgentProfileDocument) {
    this.url = url;
    this.document = document;
    this.capabilities = intersect(document);
    this.#entries = new Map(Array.from(this.capabilities, (name) => [name, ourVersion(document, name)]));
  }

  checkVersion(): void {
    const { version } = this.document.ucp;
    if (version === UCP_VERSION) return;
    throw new ProtocolError(
      'version_unsupported',
      `This shop speaks UCP ${UCP_VERSION}; the agent's profile is for ${version}.`,
    );
  }

  /** The specification lists keys under `keys`, and the release before it under `signing_keys`. */
  key(kid: string): JsonWebKey | undefined {
    const isIt = (key: JsonWebKey): boolean => key.kid === kid && isForVerifying(key);
    return this.document.keys?.find(isIt) ?? this.document.signing_keys?.find(isIt);
  }

  /** The platform's own entry for a capability that both sides have. */
  entry(name: Capability): RegistryEntry | undefined {
    return this.#entries.get(name);
  }

  /** A reply's `ucp`: the operation's own capability and those of its extensions that are active. */
  envelope(root: Capability): Envelope {
    let envelope = this.#envelopes.get(root);
    if (!envelope) {
      const active = CAPABILITIES.filter(({ name, extends: parents }) => name === root || parents?.includes(root))
        .filter(({ name }) => this.capabilities.has(root) && this.capabilities.has(name))
        .map(({ name }) => [name, [{ version: UCP_VERSION }]]);
      envelope = { version: UCP_VERSION, capabilities: Object.fromEntries(active) };
      this.#envelopes.set(root, envelope);
    }
    return envelope;
  }
}

function ourVersion(document: AgentProfileDocument, name: string): RegistryEntry | undefined {
  return document.ucp.capabilities?.[name]?.find((entry) => entry.version === UCP_VERSION && isFromOwner(name, entry));
}

/** An entry counts only if its schema is hosted by the owner of its name: `ucp.dev` for `dev.ucp.*`. */
function isFromOwner(name: string, { schema }: RegistryEntry): boolean {
  if (schema === undefined) return true;
  const url = URL.parse(schema);
  if (url?.protocol !== 'https:' || url.username || isIP(url.hostname) || !url.hostname.includes('.')) return false;
  return `${name}.`.startsWith(`${url.hostname.split('.').reverse().join('.')}.`);
}

/** None of our extensions extends another, so one pass drops those whose parents are gone. */
function intersect(document: AgentProfileDocument): Set<string> {
  const shared = CAPABILITIES.filter(({ name }) => ourVersion(document, name));
  const names = new Set<string>(shared.map(({ name }) => name));
  return new Set(
    shared.filter((entry) => entry.extends?.some((parent) => names.has(parent)) ?? true).map(({ name }) => name),
  );
}
