import Type, { type Static, type TOptional, type TString, type TUnsafe } from 'typebox';

/** Parts of the input schemas that several operations share. Their descriptions are written for a model. */

export function optionalText(maxLength: number, description?: string): TOptional<TString> {
  return Type.Optional(Type.String({ maxLength, description }));
}

/** With no `properties`: Shopify's client sends no field that is missing from them, even where they are empty. */
export function openObject(description: string): TOptional<TUnsafe<object>> {
  return Type.Optional(Type.Unsafe<object>({ type: 'object', description }));
}

const NOT_USED = 'Not used.';

/** A field of UCP's that we neither read nor keep. It is declared for the same client's sake. */
export function unused(type: 'string' | 'integer' | 'object' | 'array'): TOptional<TUnsafe<unknown>> {
  // Gemini refuses an array with no `items`.
  return Type.Optional(
    Type.Unsafe({ type, description: NOT_USED, ...(type === 'array' && { items: { type: 'object' } }) }),
  );
}

export const Id = Type.String({ maxLength: 255 });

export const Amount = Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER });

export const LOCALITY_FIELDS = {
  postal_code: optionalText(20),
  address_region: optionalText(100),
  address_country: optionalText(100),
};

export const Context = Type.Object(
  {
    location: optionalText(255, 'A store id, for pickup there.'),
    buyer_address_location: optionalText(255, "A saved address's id, for delivery there."),
    ...LOCALITY_FIELDS,
    postal_code: optionalText(20, 'For delivery to that postal code.'),
    currency: optionalText(10),
    language: optionalText(100),
    intent: optionalText(5000),
    eligibility: Type.Optional(Type.Array(Id, { maxItems: 50 })),
    payment: unused('array'),
  },
  { description: 'Where the shopper is. It decides the store, prices and stock, so send the same on every call.' },
);

export type Context = Static<typeof Context>;

export const PASSIVE_FIELDS = { signals: unused('object'), attribution: unused('object') };

export const Buyer = Type.Object({
  first_name: optionalText(200),
  last_name: optionalText(200),
  email: optionalText(254),
  phone_number: optionalText(40),
});

export type Buyer = Static<typeof Buyer>;

/** Only the fields that we use: UCP's objects are open, and we keep nothing that we did not ask for. */
export function knownFields<T extends object>(schema: { properties: object }, given: T | undefined): T | undefined {
  if (!given) return undefined;
  const fields = schema.properties as Record<string, { description?: string }>;
  const isKept = ([name]: [string, unknown]): boolean =>
    Object.hasOwn(fields, name) && fields[name]?.description !== NOT_USED;
  return Object.fromEntries(Object.entries(given).filter(isKept)) as T;
}
