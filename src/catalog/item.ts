export type Availability = 'in_stock' | 'out_of_stock' | 'preorder' | 'backorder';

/** What a product file says for every store, and an inventory row for one. Amounts are in minor units. */
export interface Terms {
  /** For one piece; for weighed goods, for one `soldBy` unit. So are the other prices. */
  price?: number;
  salePrice?: number;
  /** The first millisecond of the sale. */
  saleStart?: number;
  /** The first millisecond after the sale. */
  saleEnd?: number;
  memberPrice?: number;
  /** In stock when not given. */
  availability?: Availability;
  /** Pieces; for weighed goods, `soldBy` units, which may have decimals. Not counted when not given. */
  stock?: number;
  /** When `stock` arrived. Units picked before then are already out of the count. */
  countedAt?: number;
  aisle?: string;
}

export interface Notice {
  type: 'prop_65' | 'safety_warning' | 'legal_disclaimer';
  text: string;
}

/** One row of the product file, as it is stored. */
export interface Item extends Terms {
  id: string;
  groupId?: string;
  /** Another id by which agents may name the item. */
  merchantItemId?: string;
  title: string;
  price: number;
  /** Plain text. */
  description?: string;
  brand?: string;
  size?: string;
  /** Digits: a GTIN, or a PLU of four or five. */
  gtin?: string;
  link?: string;
  /** Absolute URLs, or paths from the root of this server. The first is the main image. */
  images?: string[];
  /** The grocer's own path, `A > B > C`. */
  category?: string;
  /** A path or a number in Google's taxonomy. */
  googleCategory?: string;
  /** Text that `parseMeasure` reads: the pack's content, and the amount that the shelf compares prices by. */
  unitMeasure?: string;
  unitBaseMeasure?: string;
  notices?: Notice[];
  soldBy?: 'lb' | 'kg';
  /** Of one piece, in `soldBy` units. */
  averageWeight?: number;
  taxClass?: string;
  /** For one piece. */
  deposit?: number;
  minimumAge?: number;
  snapEligible?: boolean;
  /** The most that one cart may hold: pieces, or whole `soldBy` units of loose weight. */
  maxQuantity?: number;
  /** Higher sells better, on any scale. */
  popularity?: number;
}

/** One row of an inventory file, as it is stored. */
export interface ShelfRow extends Terms {
  /** Set where the store delivers the item but does not offer it for pickup. */
  noPickup?: true;
}
