import Type, { type Static } from 'typebox';
import { Discounts } from '../cart/discounts.ts';
import { LineRequest, MAX_LINES } from '../cart/line-request.ts';
import {
  Buyer,
  Context,
  Id,
  LOCALITY_FIELDS,
  openObject,
  optionalText,
  PASSIVE_FIELDS,
  unused,
} from '../shop/request-fields.ts';

export const MAX_TIP = 1_000_000;
export const MAX_NOTE_LENGTH = 500;

function selection(description: string): Type.TOptional<Type.TUnsafe<string | null>> {
  const choices = [{ type: 'string', maxLength: 255 }, { type: 'null' }];
  return Type.Optional(Type.Unsafe<string | null>({ anyOf: choices, description }));
}

export const WrittenAddress = Type.Object({
  id: optionalText(255),
  type: unused('string'),
  street_address: optionalText(300),
  extended_address: optionalText(300),
  address_locality: optionalText(100),
  ...LOCALITY_FIELDS,
  first_name: optionalText(200),
  last_name: optionalText(200),
  phone_number: optionalText(40),
});

const FulfillmentMethod = Type.Object({
  id: unused('string'),
  line_item_ids: Type.Optional(Type.Array(Type.String(), { description: 'One method serves all lines.' })),
  type: optionalText(50, '"pickup", or "shipping" for home delivery.'),
  destinations: Type.Optional(Type.Array(WrittenAddress, { maxItems: 100, description: 'A new delivery address.' })),
  selected_destination_id: selection("A store's id for pickup; an address's id for shipping."),
  groups: Type.Optional(
    Type.Array(
      Type.Object({ id: unused('string'), selected_option_id: selection("A time slot, from the checkout's options.") }),
      {
        maxItems: 10,
      },
    ),
  ),
});

export type FulfillmentMethod = Static<typeof FulfillmentMethod>;

const CheckoutLine = Type.Object({
  ...LineRequest.properties,
  substitution: Type.Optional(
    Type.Object(
      {
        type: Type.Enum(['best_match', 'specific', 'refund'], { type: 'string' }),
        item_id: optionalText(255, 'For "specific".'),
      },
      { description: 'What to do if the item has run out. best_match by default.' },
    ),
  ),
  note: optionalText(MAX_NOTE_LENGTH, 'For the picker.'),
});

export type CheckoutLine = Static<typeof CheckoutLine>;

const Consent = Type.Unsafe<Record<string, { granted?: boolean; source?: string }>>({
  type: 'object',
  additionalProperties: { type: 'object', properties: { granted: { type: 'boolean' } } },
  description: 'By the purposes that the checkout lists.',
});

const FIELDS = {
  buyer: Type.Optional(Type.Object({ ...Buyer.properties, consent: Type.Optional(Consent) })),
  context: Type.Optional(Context),
  fulfillment: Type.Optional(Type.Object({ methods: Type.Optional(Type.Array(FulfillmentMethod, { maxItems: 10 })) })),
  discounts: Type.Optional(Discounts),
  tip: Type.Optional(Type.Integer({ minimum: 0, maximum: MAX_TIP, description: 'In minor units.' })),
  notes: optionalText(MAX_NOTE_LENGTH, 'For the picker or the driver.'),
  payment: openObject('Not kept. Send it in complete_checkout.'),
  ...PASSIVE_FIELDS,
};

const Lines = Type.Array(CheckoutLine, { maxItems: MAX_LINES, description: 'Every line of the checkout.' });

export const CreateRequest = Type.Object({
  cart_id: optionalText(255, "Takes the cart's lines, context and buyer, in place of any given here."),
  line_items: Type.Optional(Lines),
  ...FIELDS,
});

export type CheckoutRequest = Static<typeof CreateRequest>;

export const UpdateRequest = Type.Object({ line_items: Lines, ...FIELDS });

const Instrument = Type.Object({
  id: Type.Optional(Id),
  handler_id: Type.String({
    maxLength: 255,
    description: "The id of an entry in the checkout's ucp.payment_handlers.",
  }),
  type: Type.String({ maxLength: 100, description: "One of that handler's available_instruments." }),
  selected: Type.Optional(Type.Boolean()),
  credential: openObject('From the handler, such as {"type": "token", "token": "..."}. Never a card number.'),
  billing_address: unused('object'),
  display: unused('object'),
});

export const CompleteRequest = Type.Object({
  payment: Type.Object({ instruments: Type.Optional(Type.Array(Instrument, { maxItems: 20 })) }),
  buyer: Type.With(FIELDS.buyer, { description: 'Only its consent is read here.' }),
  ...PASSIVE_FIELDS,
});

export type CompleteRequest = Static<typeof CompleteRequest>;
