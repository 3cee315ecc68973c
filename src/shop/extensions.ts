import type { Item } from '../catalog/item.ts';
import type { HandOffContents } from '../checkout/hand-off-contents.ts';
import { UserError } from '../errors.ts';
import type { Place } from '../locations/place.ts';
import type { Store } from '../locations/store.ts';
import type { PaymentHandler } from '../payments/handler.ts';
import type { TaxRate } from '../pricing/bill.ts';

export interface TaxQuestion {
  /** Left out for the pickup or delivery fee. */
  item?: Item;
  store: Store;
  place: Place;
}

/** A shopper who is about to be sent to the grocer's own checkout. */
export interface HandOff {
  /** By this the admin API gives `contents` for a short time, and later takes the report of the order. */
  reference: string;
  contents: HandOffContents;
}

/** What a program that embeds the server may add. The shop works without any of it. */
export interface Extensions {
  paymentHandlers?: PaymentHandler[];
  /** Replaces the rates of the settings, unless it gives nothing. It is asked for every line, so it must be quick. */
  taxRates?(question: TaxQuestion): TaxRate[] | undefined;
  /** Gives the URL at which the shopper checks out, in place of our pages and of `checkout.external_url`. */
  handOff?(handOff: HandOff): string | Promise<string>;
}

const NAMES: string[] = ['paymentHandlers', 'taxRates', 'handOff'] satisfies (keyof Extensions)[];

/** A mistyped name would leave the shop charging the wrong tax, in silence. */
export function checkExtensions(extensions: Extensions = {}): void {
  const unknown = Object.keys(extensions).find((name) => !NAMES.includes(name));
  if (unknown) throw new UserError(`"${unknown}" is not an extension. They are: ${NAMES.join(', ')}.`);
}
