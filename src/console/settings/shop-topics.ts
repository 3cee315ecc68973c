import { CONSENT_PURPOSES } from '../../settings/ordering.ts';
import type { Policy } from '../../settings/schema.ts';
import { inWords, storeOptions } from '../ui/words.ts';
import type { FieldSpec } from './fields.tsx';
import type { Topic } from './topic.ts';

export function timeZoneOptions(): [string, string][] {
  return ['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => [zone, zone.replaceAll('_', ' ')]);
}

export function serviceFields(method: 'pickup' | 'delivery'): FieldSpec[] {
  const fields: FieldSpec[] = [
    { name: 'slot_minutes', kind: 'number', label: 'Length of a slot (minutes)' },
    { name: 'capacity', kind: 'number', label: 'Orders in a slot', hint: '0 takes no orders.' },
    { name: 'lead_minutes', kind: 'number', label: 'Notice you need (minutes)' },
    { name: 'days_ahead', kind: 'number', label: 'Days that can be booked', hint: 'Counting today.' },
    { name: 'fee', kind: 'money', label: 'Fee' },
    { name: 'free_from', kind: 'money', label: 'No fee for orders from' },
    { name: 'minimum_order', kind: 'money', label: 'Minimum order' },
  ];
  return fields.map((field) => ({ ...field, name: `${method}.${field.name}` }));
}

export const SHOP: Topic = {
  slug: 'shop',
  title: 'Shop details',
  icon: 'store',
  summary: 'Name, colour, time zone and default store.',
  groups: [
    {
      title: 'How shoppers see you',
      fields: [
        { name: 'name', kind: 'text', label: 'Shop name', required: true },
        { name: 'color', kind: 'color', label: 'Colour', hint: 'Of your cart and checkout pages, and this console.' },
        {
          name: 'country',
          kind: 'text',
          label: 'Country code',
          hint: 'Two capitals, such as US or GB.',
          required: true,
        },
        { name: 'time_zone', kind: 'choice', label: 'Time zone', options: timeZoneOptions },
      ],
    },
    {
      title: 'Choosing a store',
      fields: [
        {
          name: 'locations.default_store',
          kind: 'choice',
          label: 'Default store',
          hint: 'Its prices apply when an agent names no place.',
          options: (shop) => [['', 'The first one'], ...storeOptions(shop)],
        },
        { name: 'locations.nearby_km', kind: 'number', label: 'A store counts as nearby within (km)' },
        { name: 'locations.require_saved_address', kind: 'switch', label: 'Deliver only to saved addresses' },
      ],
    },
    {
      title: 'Carts',
      fields: [
        { name: 'cart.lifetime_days', kind: 'number', label: 'Keep a cart for (days)' },
        { name: 'cart.max_quantity', kind: 'number', label: 'Most of one product in a cart' },
      ],
    },
  ],
};

export const SLOTS: Topic = {
  slug: 'slots',
  title: 'Slots and fees',
  icon: 'calendar-clock',
  summary: 'How pickup and delivery are booked and charged.',
  groups: [
    {
      title: 'Pickup',
      lead: 'Slots follow opening hours. A store can have its own terms.',
      fields: serviceFields('pickup'),
    },
    { title: 'Delivery', lead: 'Each store has its delivery area, under Stores.', fields: serviceFields('delivery') },
  ],
};

export const CHECKOUT: Topic = {
  slug: 'checkout',
  title: 'Checkout',
  icon: 'credit-card',
  summary: 'Payment, tips, consent, and your own systems.',
  groups: [
    {
      title: 'Paying',
      fields: [
        { name: 'checkout.pay_on_collection', kind: 'switch', label: 'Shoppers may pay when they get their order' },
        { name: 'checkout.tips', kind: 'switch', label: 'Take tips' },
        {
          name: 'checkout.weight_allowance_percent',
          kind: 'number',
          label: 'Allowance on weighed goods (%)',
          hint: 'Held until the goods are weighed.',
        },
        { name: 'checkout.slot_hold_minutes', kind: 'number', label: 'Hold a slot during checkout for (minutes)' },
        { name: 'checkout.max_unpaid_orders', kind: 'number', label: 'Unpaid orders for one buyer, at most' },
        {
          name: 'checkout.unverified_share_percent',
          kind: 'number',
          label: 'Share open to unverified buyers (%)',
          hint: 'Of each slot and of stock, until you accept their orders.',
        },
        {
          name: 'checkout.consents',
          kind: 'choices',
          label: 'Ask for consent to',
          options: () => CONSENT_PURPOSES.map((purpose) => [purpose, inWords(purpose)]),
          mayBeEmpty: true,
        },
      ],
    },
    {
      title: 'Your own systems',
      fields: [
        {
          name: 'checkout.external_url',
          kind: 'url',
          label: 'Your own checkout',
          hint: 'Shoppers are sent there with their cart. Leave it empty to use the built-in one.',
          isWide: true,
        },
        { name: 'checkout.webhook_urls', kind: 'lines', label: 'Send every order to', hint: 'One URL on each line.' },
      ],
    },
  ],
};

const POLICY_TYPES = ['terms_of_service', 'privacy_policy', 'refund_policy', 'shipping_policy', 'faq'];

export const POLICIES: Topic = {
  slug: 'policies',
  title: 'Policies',
  icon: 'file-text',
  summary: 'Terms, privacy and refunds, linked from every cart.',
  list: {
    path: 'policies',
    title: 'Policies',
    noun: 'policy',
    whenEmpty: 'Agents show your terms and privacy policy before a shopper pays.',
    describe: ({ title, url, text = '' }: Policy) => [
      title,
      url ?? (text.length > 140 ? `${text.slice(0, 140)}…` : text),
    ],
    fields: [
      { name: 'type', kind: 'choice', label: 'Kind', options: () => POLICY_TYPES.map((type) => [type, inWords(type)]) },
      { name: 'title', kind: 'text', label: 'Title', required: true },
      { name: 'text', kind: 'text', label: 'Text', rows: 10, isWide: true },
      { name: 'url', kind: 'url', label: 'Or a link to it on your site', isWide: true },
    ],
  },
};
