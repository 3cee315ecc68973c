import Type, { type Static } from 'typebox';
import { entry, MoneyAmount, Percent, section, WebUrl } from './fields.ts';

const SERVICE_FIELDS = {
  slot_minutes: Type.Integer({ minimum: 10, maximum: 1440 }),
  /** How long before its start a slot closes. */
  lead_minutes: Type.Integer({ minimum: 0, maximum: 20_160 }),
  /** Days that can be booked, counting today. A card's authorisation lasts about a week. */
  days_ahead: Type.Integer({ minimum: 1, maximum: 30 }),
  /** Orders in one slot. 0 takes no orders. */
  capacity: Type.Integer({ minimum: 0 }),
  fee: MoneyAmount,
  /** The fee is waived for goods worth this much. */
  free_from: Type.Optional(MoneyAmount),
  minimum_order: MoneyAmount,
};

const Service = entry(SERVICE_FIELDS);

/** How pickup, or delivery, is booked and charged. */
export type Service = Static<typeof Service>;

function serviceSection(slotMinutes: number): typeof Service {
  const defaults = {
    slot_minutes: slotMinutes,
    lead_minutes: 120,
    days_ahead: 6,
    capacity: 20,
    fee: 0,
    minimum_order: 0,
  };
  const fields = Object.entries(SERVICE_FIELDS).map(([name, field]) => [
    name,
    Type.With(field, { default: defaults[name as keyof typeof defaults] }),
  ]);
  return section(Object.fromEntries(fields)) as typeof Service;
}

export const PickupSettings = serviceSection(60);
export const DeliverySettings = serviceSection(120);

const Override = Type.Optional(Type.Partial(Service, { additionalProperties: false }));

/** By store code: what differs there from `pickup` and `delivery`. */
export const StoreSettings = Type.Record(
  Type.String(),
  entry({
    /** A paused store takes no new orders. Those that it has stand. */
    paused: Type.Optional(Type.Boolean()),
    pickup: Override,
    delivery: Override,
  }),
  { default: {} },
);

export const CONSENT_PURPOSES = ['analytics', 'marketing', 'preferences', 'sale_or_sharing'] as const;

export const CheckoutSettings = section({
  pay_on_collection: Type.Boolean({ default: true }),
  tips: Type.Boolean({ default: true }),
  /** Added to weighed goods until they are picked, since no more than the total can be charged. */
  weight_allowance_percent: Type.With(Percent, { default: 10 }),
  slot_hold_minutes: Type.Number({ default: 10, minimum: 0, maximum: 60 }),
  max_unpaid_orders: Type.Integer({ default: 10, minimum: 1 }),
  /** Of each slot and each item's stock: the most that unverified buyers may hold unpaid until staff accept them. */
  unverified_share_percent: Type.With(Percent, { default: 50 }),
  /** What shoppers are asked to consent to. Nothing is granted unless they say so. */
  consents: Type.Array(Type.Enum(CONSENT_PURPOSES), { default: CONSENT_PURPOSES, uniqueItems: true }),
  /** The grocer's own checkout, to which shoppers are sent in place of ours. */
  external_url: Type.Optional(WebUrl),
  /** The grocer's own systems, which are sent every order and every change to one. */
  webhook_urls: Type.Array(WebUrl, { default: [], maxItems: 10, uniqueItems: true }),
});
