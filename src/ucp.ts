import Type, { type Static, type TSchema } from 'typebox';

export const UCP_VERSION = '2026-08-25';
export const PROFILE_PATH = '/.well-known/ucp';

export const CAPABILITY = {
  locationSearch: 'dev.ucp.common.location.search',
  locationLookup: 'dev.ucp.common.location.lookup',
  catalogSearch: 'dev.ucp.shopping.catalog.search',
  catalogLookup: 'dev.ucp.shopping.catalog.lookup',
  cart: 'dev.ucp.shopping.cart',
  checkout: 'dev.ucp.shopping.checkout',
  order: 'dev.ucp.shopping.order',
  fulfillment: 'dev.ucp.shopping.fulfillment',
  discount: 'dev.ucp.shopping.discount',
  buyerConsent: 'dev.ucp.shopping.buyer_consent',
  permalink: 'dev.ucp.shopping.permalink',
  loyalty: 'dev.ucp.common.loyalty',
  identityLinking: 'dev.ucp.common.identity_linking',
} as const;

export type Capability = (typeof CAPABILITY)[keyof typeof CAPABILITY];

export const ALL_CAPABILITIES: ReadonlySet<string> = new Set(Object.values(CAPABILITY));

export const SCOPE = {
  locationSearch: 'dev.ucp.common.location.search:read',
  locationLookup: 'dev.ucp.common.location.lookup:read',
  catalogSearch: 'dev.ucp.shopping.catalog.search:read',
  catalogLookup: 'dev.ucp.shopping.catalog.lookup:read',
  cart: 'dev.ucp.shopping.cart:manage',
  checkout: 'dev.ucp.shopping.checkout:manage',
  orderRead: 'dev.ucp.shopping.order:read',
  orderManage: 'dev.ucp.shopping.order:manage',
} as const;

export type Scope = (typeof SCOPE)[keyof typeof SCOPE];

export const ALL_SCOPES: Scope[] = Object.values(SCOPE);

const Version = Type.String({ pattern: String.raw`^\d{4}-\d{2}-\d{2}$` });

const RegistryEntry = Type.Object({
  version: Version,
  id: Type.Optional(Type.String()),
  schema: Type.Optional(Type.String()),
  config: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
  available_instruments: Type.Optional(Type.Array(Type.Object({ type: Type.String() }))),
});

export type RegistryEntry = Static<typeof RegistryEntry>;

const Registry = Type.Optional(Type.Record(Type.String(), Type.Array(RegistryEntry)));

const PRIVATE_KEY_MEMBERS: TSchema[] = ['d', 'p', 'q', 'dp', 'dq', 'qi', 'oth', 'k'].map((name) => ({
  required: [name],
}));

const PublicKeys = Type.Optional(
  Type.Array(Type.Object({ kid: Type.String(), kty: Type.String() }, { not: { anyOf: PRIVATE_KEY_MEMBERS } })),
);

/** What we read of an agent platform's profile. Real ones leave out `spec` and `schema`, so those are not required. */
export const AgentProfileDocument = Type.Object({
  ucp: Type.Object({ version: Version, services: Registry, capabilities: Registry, payment_handlers: Registry }),
  keys: PublicKeys,
  signing_keys: PublicKeys,
});

export type AgentProfileDocument = Static<typeof AgentProfileDocument>;
