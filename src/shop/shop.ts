import type { Catalog } from '../catalog/catalog.ts';
import type { Variant } from '../catalog/product.ts';
import type { StockHolds } from '../claims/stock-holds.ts';
import type { StoreDirectory } from '../locations/directory.ts';
import type { PriceRules } from '../pricing/rules.ts';
import type { SearchIndex } from '../search/search-index.ts';
import type { Policy } from '../settings/schema.ts';
import type { ShopRecord } from '../settings/shop-record.ts';
import type { Extensions } from './extensions.ts';

/** What a node holds in memory. A request takes one of these and so sees no import half-way. */
export interface Shop extends ShopRecord {
  /** The public URL, with no trailing slash. */
  readonly url: string;
  readonly stores: StoreDirectory;
  readonly catalog: Catalog;
  readonly search: SearchIndex;
  readonly holds: StockHolds;
  readonly rules: PriceRules;
  readonly extensions: Extensions;
}

/** The variant's pictures. There is always one: where the catalog has none, we draw it. */
export function imageUrls(shop: Shop, { item }: Variant): string[] {
  if (!item.images?.length) return [`${shop.url}/images/${encodeURIComponent(item.id)}.png`];
  return item.images.map((image) => (image.startsWith('/') ? shop.url + image : image));
}

const namespaces = new Map<string, string>();

/** The reverse-domain name under which the shop names things of its own, as UCP requires. */
export function namespaceOf({ url }: Pick<Shop, 'url'>): string {
  let namespace = namespaces.get(url);
  if (!namespace) {
    const labels = new URL(url).hostname.split('.').reverse();
    namespace = labels.length > 1 && /^[a-z]/.test(labels[0] as string) ? labels.join('.') : 'local.ucp_grocer';
    namespaces.set(url, namespace);
  }
  return namespace;
}

/** Whether shoppers finish at the grocer's own checkout, and neither on our pages nor by tools. */
export function handsOff({ extensions, settings }: Shop): boolean {
  return extensions.handOff !== undefined || settings.checkout.external_url !== undefined;
}

export function policyUrl(shop: Shop, policy: Policy): string {
  return policy.url ?? `${shop.url}/policies/${policy.type}`;
}

export function policyLinks(shop: Shop): { type: string; title: string; url: string }[] {
  return shop.settings.policies.map((policy) => ({
    type: policy.type,
    title: policy.title,
    url: policyUrl(shop, policy),
  }));
}
