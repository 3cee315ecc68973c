import { IANAZone } from 'luxon';
import Type, { type Static } from 'typebox';
import { InvalidInput } from '../errors.ts';
import { validator } from '../validation.ts';
import { AgentSettings } from './agents.ts';
import { FeedSettings } from './feeds.ts';
import { entry, section, WebUrl } from './fields.ts';
import { CheckoutSettings, DeliverySettings, PickupSettings, type Service, StoreSettings } from './ordering.ts';
import { checkPromotions, DiscountCodes, LoyaltySettings, Offers, TaxSettings } from './pricing.ts';

export const UNNAMED_SHOP = 'Grocery';

const Policy = entry({
  type: Type.Enum(['privacy_policy', 'terms_of_service', 'refund_policy', 'shipping_policy', 'faq']),
  title: Type.String({ minLength: 1, maxLength: 200 }),
  text: Type.Optional(Type.String({ minLength: 1, maxLength: 100_000 })),
  url: Type.Optional(WebUrl),
});

export const SettingsSchema = section({
  name: Type.String({ default: UNNAMED_SHOP, minLength: 1, maxLength: 100 }),
  color: Type.String({ default: '#1f6b45', pattern: '^#[0-9a-fA-F]{6}$' }),
  country: Type.String({ default: 'US', pattern: '^[A-Z]{2}$' }),
  time_zone: Type.String({ default: 'UTC' }),
  locations: section({
    default_store: Type.Optional(Type.String()),
    nearby_km: Type.Number({ default: 40, minimum: 0 }),
    require_saved_address: Type.Boolean({ default: false }),
  }),
  cart: section({
    lifetime_days: Type.Number({ default: 30, exclusiveMinimum: 0, maximum: 365 }),
    max_quantity: Type.Integer({ default: 999, minimum: 1, maximum: 9999 }),
  }),
  pickup: PickupSettings,
  delivery: DeliverySettings,
  stores: StoreSettings,
  checkout: CheckoutSettings,
  tax: TaxSettings,
  offers: Offers,
  discount_codes: DiscountCodes,
  loyalty: LoyaltySettings,
  policies: Type.Array(Policy, { default: [], maxItems: 5 }),
  synonyms: Type.Array(Type.Array(Type.String({ minLength: 1, maxLength: 100 }), { minItems: 2, maxItems: 50 }), {
    default: [],
    maxItems: 10_000,
  }),
  agents: AgentSettings,
  feeds: FeedSettings,
});

export type Settings = Static<typeof SettingsSchema>;
export type Policy = Static<typeof Policy>;

const validate = validator(SettingsSchema, { fillDefaults: true });

/** Checks settings from outside and fills in the defaults. */
export function parseSettings(given: unknown): Settings {
  const settings = validate(structuredClone(given));
  if (!IANAZone.isValidZone(settings.time_zone)) {
    throw new InvalidInput('$.time_zone', 'must be an IANA time zone, such as America/Chicago.');
  }
  settings.policies.forEach((policy, index) => {
    const path = `$.policies[${index}]`;
    if (!policy.text && !policy.url) throw new InvalidInput(path, 'needs a text or a url.');
    if (settings.policies.findIndex((other) => other.type === policy.type) < index) {
      throw new InvalidInput(`${path}.type`, 'is used by an earlier policy.');
    }
  });
  checkPromotions(settings.offers, settings.discount_codes, settings.time_zone);
  return settings;
}

/** The terms of pickup or delivery at one store. */
export function serviceAt(settings: Settings, storeId: string, method: 'pickup' | 'delivery'): Service {
  const own = settings.stores[storeId];
  return own ? { ...settings[method], ...own[method], ...(own.paused && { capacity: 0 }) } : settings[method];
}
