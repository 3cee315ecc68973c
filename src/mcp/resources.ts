import { categoryTree } from '../catalog/categories.ts';
import { hasDeliveryArea } from '../locations/directory.ts';
import { policyUrl, type Shop } from '../shop/shop.ts';

export interface Resource {
  uri: string;
  name: string;
  description: string;
  read(shop: Shop): object;
}

export const RESOURCE_TYPE = 'application/json';

export const RESOURCES: Resource[] = [
  {
    uri: 'ucp-grocer://policies',
    name: 'policies',
    description: "The shop's policies: terms, privacy, refunds, delivery and common questions.",
    read: (shop) => ({
      policies: shop.settings.policies.map((policy) => ({ ...policy, url: policyUrl(shop, policy) })),
    }),
  },
  {
    uri: 'ucp-grocer://delivery',
    name: 'delivery',
    description: 'Where the shop delivers, and the stores that offer pickup.',
    read: ({ stores, settings }) => ({
      requires_saved_address: settings.locations.require_saved_address,
      pickup_stores: stores.public.map(({ id, name, address }) => ({ id, name, address })),
      delivery_areas: stores.all.filter(hasDeliveryArea).map((store) => ({
        store_id: store.pickup ? store.id : undefined,
        postal_codes: store.deliveryPostalCodes,
        radius_metres: store.deliveryRadius,
        around: store.deliveryRadius ? store.address?.postal_code : undefined,
      })),
    }),
  },
  {
    uri: 'ucp-grocer://categories',
    name: 'categories',
    description: "The category tree. A category's value goes in the filters.categories of search_catalog.",
    read: ({ catalog }) => ({ categories: categoryTree(catalog.range) }),
  },
];
