import Type, { type Static } from 'typebox';

// What UCP requires of the documents that the checks read. Anything more is allowed.

const Text = Type.String({ minLength: 1 });
const Version = Type.String({ pattern: String.raw`^\d{4}-\d{2}-\d{2}$` });
const Keys = Type.Optional(Type.Array(Type.Object({ kid: Text, kty: Text })));

export const Profile = Type.Object({
  ucp: Type.Object({
    version: Version,
    supported_versions: Type.Optional(Type.Record(Type.String(), Text)),
    services: Type.Record(
      Type.String(),
      Type.Array(Type.Object({ version: Version, transport: Text, endpoint: Type.Optional(Text) })),
    ),
    capabilities: Type.Optional(
      Type.Record(Type.String(), Type.Array(Type.Object({ version: Version, schema: Text }))),
    ),
    payment_handlers: Type.Object({}),
  }),
  keys: Keys,
  signing_keys: Keys,
});

export type Profile = Static<typeof Profile>;

const Messages = Type.Optional(
  Type.Array(
    Type.Object({
      type: Type.Enum(['info', 'warning', 'error']),
      code: Type.Optional(Text),
      content: Text,
      severity: Type.Optional(Text),
    }),
  ),
);

export const Reply = Type.Object({
  ucp: Type.Optional(
    Type.Object({
      version: Type.Optional(Type.Unknown()),
      status: Type.Optional(Type.Unknown()),
      capabilities: Type.Optional(Type.Unknown()),
    }),
  ),
  messages: Messages,
});

export type Reply = Static<typeof Reply>;

const Location = Type.Object({
  id: Text,
  name: Text,
  address: Type.Optional(Type.Object({ postal_code: Type.Optional(Text), address_country: Type.Optional(Text) })),
});

export type Location = Static<typeof Location>;

export const Locations = Type.Object({
  ...Reply.properties,
  locations: Type.Array(Location),
  buyer_address_locations: Type.Optional(Type.Array(Location)),
});

export type Locations = Static<typeof Locations>;

const Price = Type.Object({ amount: Type.Integer(), currency: Text });

const Variant = Type.Object({
  id: Text,
  title: Text,
  description: Type.Object({}),
  price: Price,
  availability: Type.Optional(Type.Object({ available: Type.Optional(Type.Boolean()), status: Type.Optional(Text) })),
  quantity_unit: Type.Optional(
    Type.Object({ unit: Text, scale: Type.Optional(Type.Integer()), increment: Type.Optional(Type.Integer()) }),
  ),
});

export type Variant = Static<typeof Variant>;

const Product = Type.Object({
  id: Text,
  title: Text,
  description: Type.Object({}),
  price_range: Type.Object({ min: Price, max: Price }),
  variants: Type.Array(Variant, { minItems: 1 }),
});

export type Product = Static<typeof Product>;

export const Products = Type.Object({ ...Reply.properties, products: Type.Array(Product) });

const Totals = Type.Array(Type.Object({ type: Text, amount: Type.Integer() }));

export const Cart = Type.Object({
  id: Text,
  line_items: Type.Array(
    Type.Object({
      id: Text,
      item: Type.Object({ id: Text, title: Text, price: Type.Integer(), image_url: Type.Optional(Text) }),
      quantity: Type.Integer({ minimum: 1 }),
      totals: Totals,
    }),
  ),
  currency: Text,
  totals: Totals,
  continue_url: Type.Optional(Text),
});

export type Cart = Static<typeof Cart>;

const Words = Type.Optional(Type.Array(Type.String()));

export const OAuthServer = Type.Object({
  issuer: Text,
  authorization_endpoint: Text,
  token_endpoint: Text,
  revocation_endpoint: Type.Optional(Text),
  scopes_supported: Words,
  grant_types_supported: Words,
  code_challenge_methods_supported: Words,
  token_endpoint_auth_methods_supported: Words,
  authorization_response_iss_parameter_supported: Type.Optional(Type.Boolean()),
});

export type OAuthServer = Static<typeof OAuthServer>;

export const ProtectedResource = Type.Object({
  resource: Text,
  authorization_servers: Type.Array(Text, { minItems: 1 }),
});

export const Handshake = Type.Object({
  protocolVersion: Version,
  serverInfo: Type.Object({ name: Text }),
  capabilities: Type.Object({ tools: Type.Object({}) }),
});

const Tool = Type.Object({
  name: Text,
  description: Type.Optional(Type.String()),
  inputSchema: Type.Object({ type: Type.Optional(Type.Unknown()), properties: Type.Optional(Type.Object({})) }),
});

export type Tool = Static<typeof Tool>;

export const ToolPage = Type.Object({ tools: Type.Array(Tool), nextCursor: Type.Optional(Type.String()) });
