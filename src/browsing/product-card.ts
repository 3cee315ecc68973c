import { LRUCache } from 'lru-cache';
import type { Item } from '../catalog/item.ts';
import { optionsOf } from '../catalog/options.ts';
import type { Variant } from '../catalog/product.ts';
import { type JsonMembers, membersOf } from '../json-members.ts';
import { unlessEmpty } from '../messages.ts';
import { imageUrls, type Shop } from '../shop/shop.ts';

/** What replies say of a variant at every store, and of its product where the variant is shown first. */
export interface Card {
  variant: JsonMembers;
  product: JsonMembers;
}

const KEPT_CHARACTERS = 12_000_000;

/** Writing JSON is otherwise the largest part of a search. An import makes new variants, so no card goes stale. */
const cards = new LRUCache<Variant, Card>({
  maxSize: KEPT_CHARACTERS,
  sizeCalculation: ({ variant, product }) => variant.length + product.length,
});

export function cardOf(shop: Shop, variant: Variant): Card {
  let card = cards.get(variant);
  if (!card) {
    card = writeCard(shop, variant);
    cards.set(variant, card);
  }
  return card;
}

function writeCard(shop: Shop, variant: Variant): Card {
  const { item, product } = variant;
  const { lead } = product;
  const media = imageUrls(shop, variant).map((url) => ({ type: 'image', url }));
  // The product already gives the description that its variants share, which may be long.
  const hasOwnDescription = item.description && item.description !== lead.description;
  return {
    product: membersOf({
      id: product.id,
      title: product.title,
      description: { plain: lead.description ?? product.title },
      url: lead.link,
      categories: categoriesOf(lead),
      media,
    }),
    variant: membersOf({
      id: variant.id,
      title: variant.title,
      description: { plain: hasOwnDescription ? item.description : variant.title },
      barcodes: item.gtin ? [{ type: item.gtin.length <= 5 ? 'PLU' : 'GTIN', value: item.gtin }] : undefined,
      url: item.link === lead.link ? undefined : item.link,
      quantity_unit: variant.quantityUnit,
      options: unlessEmpty(optionsOf(product).map(({ name, labels }) => ({ name, label: labels.get(variant) }))),
      media,
      metadata:
        item.minimumAge || item.maxQuantity || item.deposit
          ? { minimum_age: item.minimumAge, max_quantity: item.maxQuantity, deposit: item.deposit }
          : undefined,
    }),
  };
}

function categoriesOf({ category, googleCategory }: Item): object[] | undefined {
  const categories = category ? [{ value: category, taxonomy: 'merchant' }] : [];
  if (googleCategory) categories.push({ value: googleCategory, taxonomy: 'google_product_category' });
  return unlessEmpty(categories);
}
