import type { ShopRecord } from '../../settings/shop-record.ts';
import { remembering } from '../values/bad-value.ts';
import { type DateOrder, parseMoment, parsePeriod } from '../values/dates.ts';
import { type DecimalMark, parseNumber, parseWholeNumber } from '../values/numbers.ts';
import { priceParser, type WrittenPrice, wholeAmount } from '../values/prices.ts';
import { parseStock, type WrittenStock } from '../values/stock.ts';
import { parseAvailability, parseHasPickup, parseSoldBy } from '../values/words.ts';

/** What a single cell cannot tell about how its file writes values. */
export interface Conventions {
  decimal_mark?: DecimalMark;
  date_order?: DateOrder;
  add_check_digits?: boolean;
  /** The decimal mark where the grocer or the format states it. One that other rows only suggest settles no price. */
  priceMark?: DecimalMark;
}

type Parser<Value> = (text: string) => Value;

/** The parsers of one file's prices, counts and dates, for one time zone. */
export class Parsers {
  readonly shop: ShopRecord;
  readonly conventions: Conventions;
  readonly price: Parser<WrittenPrice>;
  readonly cents: Parser<number>;
  readonly number: Parser<number>;
  readonly count: Parser<number>;
  readonly stock: Parser<WrittenStock>;
  readonly period: Parser<{ start?: number; end?: number }>;
  readonly firstDay: Parser<number>;
  readonly lastDay: Parser<number>;
  /** Instacart's dates have the month first, and a sale ends as its end day begins. */
  readonly instacartDate: Parser<number>;
  readonly availability = remembering(parseAvailability);
  readonly soldBy = remembering(parseSoldBy);
  readonly hasPickup = remembering(parseHasPickup);
  unusableLinks = 0;

  constructor(shop: ShopRecord, conventions: Conventions, zone: string) {
    const { decimal_mark: mark, date_order: order } = conventions;
    this.shop = shop;
    this.conventions = conventions;
    this.price = remembering(priceParser(shop.currency, conventions.priceMark));
    this.number = remembering((text) => parseNumber(text, mark));
    this.cents = (text) => wholeAmount(this.number(text), shop.currency);
    this.count = (text) => parseWholeNumber(text, mark, 1_000_000);
    this.stock = remembering((text) => parseStock(text, mark));
    this.period = remembering((text) => parsePeriod(text, zone, order));
    this.firstDay = remembering((text) => parseMoment(text, zone, order));
    this.lastDay = remembering((text) => parseMoment(text, zone, order, true));
    this.instacartDate = remembering((text) => parseMoment(text, zone, order ?? 'mdy'));
  }

  /** A product sells without its link, so a bad one is only counted. */
  leaveOutLink(text: string | undefined): undefined {
    if (text) this.unusableLinks++;
  }
}
