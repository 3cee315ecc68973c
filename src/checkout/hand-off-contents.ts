import type { Method } from '../locations/place.ts';
import type { Address } from '../locations/store.ts';
import type { Total } from '../pricing/totals.ts';

/* The package exports these, so they name none of the server's inner types. */

interface Contact {
  first_name?: string;
  last_name?: string;
  phone_number?: string;
}

interface HandOffLine {
  id: string;
  item: {
    id: string;
    title: string;
    price: number;
    image_url: string;
    /** For loose weight: a quantity of 150 at scale 2 is 1.50. */
    quantity_unit?: { unit: string; scale: number; display_text: string };
  };
  quantity: number;
  totals: Total[];
  gtin?: string;
  minimum_age?: number;
  substitution?: { type: 'best_match' | 'specific' | 'refund'; item_id?: string; title?: string };
  note?: string;
}

/** A checkout as the grocer's own checkout reads it. Amounts are in minor units. */
export interface HandOffContents {
  checkout_id: string;
  store: { id: string; name: string };
  method: Method;
  /** For delivery. It holds only the postal code where the agent gave no more. */
  address?: Address & Contact;
  slot?: { start: string; end: string };
  /** Whose checkout it is. It does not say who is at the browser. */
  shopper?: { id: string; logins: { issuer: string; subject: string }[]; is_member: boolean; member_number?: string };
  buyer: Contact & { email?: string };
  line_items: HandOffLine[];
  discount_codes: string[];
  notes?: string;
  consent?: Record<string, boolean>;
  currency: string;
  totals: Total[];
  /** What the shopper should be told, such as that a line was left out. */
  warnings: { code: string; content: string }[];
}
