import { PERMALINK_PATH } from '../checkout/permalink.ts';
import type { Shop } from '../shop/shop.ts';
import { ALL_SCOPES, CAPABILITY, type Capability } from '../ucp.ts';

export interface CapabilityDeclaration {
  name: Capability;
  /** Below the release's `specification/`. */
  spec: string;
  /** Below the release's `schemas/`. */
  schema: string;
  /** Set for an extension. */
  extends?: Capability[];
  /** What the shop's profile says of it. */
  config?: (shop: Shop) => object;
  /** Set where not every shop's profile may list it. */
  isListed?: (shop: Shop) => boolean;
}

/** All that we serve, and so all that the profile lists. */
export const CAPABILITIES: CapabilityDeclaration[] = [
  { name: CAPABILITY.locationSearch, spec: 'common/location/search', schema: 'common/location_search.json' },
  { name: CAPABILITY.locationLookup, spec: 'common/location/lookup', schema: 'common/location_lookup.json' },
  { name: CAPABILITY.catalogSearch, spec: 'shopping/catalog/search', schema: 'shopping/catalog_search.json' },
  { name: CAPABILITY.catalogLookup, spec: 'shopping/catalog/lookup', schema: 'shopping/catalog_lookup.json' },
  { name: CAPABILITY.cart, spec: 'shopping/cart', schema: 'shopping/cart.json' },
  { name: CAPABILITY.checkout, spec: 'shopping/checkout', schema: 'shopping/checkout.json' },
  { name: CAPABILITY.order, spec: 'shopping/order', schema: 'shopping/order.json' },
  {
    name: CAPABILITY.identityLinking,
    spec: 'common/identity-linking',
    schema: 'common/identity_linking.json',
    // A scope that is listed here needs a shopper's token.
    config: ({ settings }) => ({
      scopes: Object.fromEntries(settings.agents.require_account ? ALL_SCOPES.map((scope) => [scope, {}]) : []),
    }),
  },
  {
    name: CAPABILITY.fulfillment,
    spec: 'shopping/extensions/fulfillment',
    schema: 'shopping/fulfillment.json',
    extends: [CAPABILITY.catalogSearch, CAPABILITY.catalogLookup, CAPABILITY.checkout],
  },
  {
    name: CAPABILITY.discount,
    spec: 'shopping/extensions/discount',
    schema: 'shopping/discount.json',
    extends: [CAPABILITY.cart, CAPABILITY.checkout],
  },
  {
    name: CAPABILITY.buyerConsent,
    spec: 'shopping/extensions/buyer-consent',
    schema: 'shopping/buyer_consent.json',
    extends: [CAPABILITY.checkout],
  },
  {
    name: CAPABILITY.loyalty,
    spec: 'common/extensions/loyalty',
    schema: 'common/loyalty.json',
    extends: [CAPABILITY.cart, CAPABILITY.checkout],
  },
  {
    name: CAPABILITY.permalink,
    spec: 'permalink',
    schema: 'shopping/permalink.json',
    config: ({ url }) => ({ endpoint: url + PERMALINK_PATH }),
    // Its schema admits no other endpoint.
    isListed: ({ url }) => url.startsWith('https:'),
  },
];
