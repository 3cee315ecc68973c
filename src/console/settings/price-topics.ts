import type { Variant } from '../../catalog/product.ts';
import { counted, some } from '../../importing/report.ts';
import { formatMoney, toMinorUnits } from '../../money.ts';
import { type DiscountCode, type Offer, periodOf } from '../../settings/pricing.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Shop } from '../../shop/shop.ts';
import { storeName, storeOptions } from '../ui/words.ts';
import type { FieldSpec } from './fields.tsx';
import type { Topic } from './topic.ts';

const STORES: FieldSpec = {
  name: 'stores',
  kind: 'choices',
  label: 'Only at these stores',
  hint: 'With none ticked, at all of them.',
  options: storeOptions,
};

const WHEN_AND_WHERE: FieldSpec[] = [
  { name: 'starts', kind: 'text', label: 'First day', placeholder: 'YYYY-MM-DD', hint: 'A time may follow: 08:00.' },
  { name: 'ends', kind: 'text', label: 'Last day', placeholder: 'YYYY-MM-DD' },
  { name: 'members_only', kind: 'switch', label: 'For members only' },
  STORES,
];

function money(amount: number, { currency }: Shop): string {
  return formatMoney(toMinorUnits(amount, currency), currency);
}

function terms(promotion: Offer | DiscountCode, shop: Shop, ...first: (string | undefined)[]): string {
  const { starts, ends, members_only, stores } = promotion;
  const [start, end] = periodOf(promotion, shop.settings.time_zone);
  const period = Date.now() >= end ? 'ended' : Date.now() < start ? `from ${starts}` : ends && `until ${ends}`;
  const where = stores?.map((id) => storeName(shop, id)).join(', ');
  return [...first, period, members_only && 'members only', where].filter(Boolean).join(' · ');
}

type Rate = Settings['tax']['rates'][number];

/** A rate on a class that nothing is in, as a mistyped one is, charges nothing. */
export function isCharged(rate: Rate, { catalog, settings }: Shop): boolean {
  const wanted = rate.class.toLowerCase();
  const isInClass = ({ item }: Variant): boolean =>
    (item.taxClass ?? settings.tax.default_class).toLowerCase() === wanted;
  return wanted === 'fees' || catalog.range.products.some(({ variants }) => variants.some(isInClass));
}

export const TAX: Topic = {
  slug: 'tax',
  title: 'Tax',
  icon: 'percent',
  summary: 'A rate for each tax class, by store if need be.',
  groups: [
    {
      title: 'How tax is charged',
      fields: [
        { name: 'tax.included', kind: 'switch', label: 'Shelf prices already include tax', hint: 'As with VAT.' },
        { name: 'tax.default_class', kind: 'text', label: 'Class of a product that has none' },
      ],
    },
  ],
  list: {
    path: 'tax.rates',
    title: 'Rates',
    noun: 'rate',
    whenEmpty: 'No tax is charged.',
    blank: ({ settings }) => ({ class: settings.tax.default_class }),
    describe: (rate: Rate, shop) => [
      `${rate.name} ${rate.percent}%`,
      `On the class "${rate.class}" at ${rate.stores?.map((id) => storeName(shop, id)).join(', ') ?? 'all stores'}` +
        (isCharged(rate, shop) ? '' : '. No product is in this class, so nothing is charged.'),
    ],
    fields: [
      {
        name: 'class',
        kind: 'text',
        label: 'Tax class',
        hint: 'As in your product file. If that has no tax classes, leave this as it is. "fees" taxes your fees.',
        required: true,
      },
      { name: 'percent', kind: 'number', label: 'Rate (%)', required: true },
      { name: 'name', kind: 'text', label: 'Name on the bill', placeholder: 'Tax' },
      STORES,
    ],
  },
};

function deal({ buy, get, percent_off = 100, for: price }: Offer, shop: Shop): string {
  if (price !== undefined) return `${buy} for ${money(price, shop)}`;
  return `Buy ${buy}, get ${get} ${percent_off === 100 ? 'free' : `at ${percent_off}% off`}`;
}

/** A mistyped id would otherwise go unnoticed until a shopper is overcharged. */
function reach({ items }: Offer, { catalog }: Shop): string {
  const unknown = items.filter((id) => !catalog.range.variant(id));
  return counted(items.length, 'product') + (unknown.length > 0 ? `; not in your catalog: ${some(unknown, 3)}` : '');
}

export const OFFERS: Topic = {
  slug: 'offers',
  title: 'Offers',
  icon: 'tag',
  summary: 'Multi-buys, such as two for five, and membership.',
  groups: [
    {
      title: 'Membership',
      lead: 'Member prices come from your product file.',
      fields: [{ name: 'loyalty.name', kind: 'text', label: 'Name of your scheme' }],
    },
  ],
  list: {
    path: 'offers',
    title: 'Offers',
    noun: 'offer',
    whenEmpty: 'Offers are applied to carts by themselves. Sale prices come from your product file.',
    describe: (offer: Offer, shop) => [offer.title, terms(offer, shop, deal(offer, shop), reach(offer, shop))],
    fields: [
      { name: 'title', kind: 'text', label: 'Title', hint: 'Shoppers see it.', required: true, isWide: true },
      {
        name: 'items',
        kind: 'lines',
        label: 'Product ids',
        hint: 'One on each line, as on each product’s page. They mix and match.',
        required: true,
      },
      { name: 'buy', kind: 'number', label: 'Buy this many', required: true },
      { name: 'for', kind: 'money', label: 'For this price' },
      { name: 'get', kind: 'number', label: 'Or get this many more' },
      { name: 'percent_off', kind: 'number', label: 'At this much off (%)', placeholder: '100' },
      ...WHEN_AND_WHERE,
    ],
  },
};

function saving({ percent_off, amount_off }: DiscountCode, shop: Shop): string {
  return percent_off ? `${percent_off}% off` : amount_off ? `${money(amount_off, shop)} off` : 'Free delivery';
}

export const CODES: Topic = {
  slug: 'codes',
  title: 'Discount codes',
  icon: 'ticket-percent',
  summary: 'Codes that a shopper gives their agent.',
  list: {
    path: 'discount_codes',
    title: 'Codes',
    noun: 'code',
    whenEmpty: 'A code takes a percentage, an amount or the delivery fee off an order.',
    describe: (code: DiscountCode, shop) => [code.code, terms(code, shop, code.title, saving(code, shop))],
    fields: [
      { name: 'code', kind: 'text', label: 'Code', required: true },
      { name: 'title', kind: 'text', label: 'Title', hint: 'Shoppers see it.', required: true },
      { name: 'percent_off', kind: 'number', label: 'Percentage off' },
      { name: 'amount_off', kind: 'money', label: 'Or amount off' },
      { name: 'free_delivery', kind: 'switch', label: 'Or free delivery' },
      { name: 'minimum', kind: 'money', label: 'Minimum order', isWide: true },
      { name: 'max_uses', kind: 'number', label: 'Uses in all, at most' },
      { name: 'max_uses_per_shopper', kind: 'number', label: 'Uses for each shopper', hint: 'They must then sign in.' },
      { name: 'combines', kind: 'switch', label: 'Works together with other codes that allow it' },
      ...WHEN_AND_WHERE,
    ],
  },
};
