import type { Message } from '../messages.ts';
import type { Context } from '../shop/request-fields.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { type Basket, priceBasket, shortfallOf } from './basket.ts';
import { idleCodeMessages, type JudgedCodes, judgeCodes } from './discounts.ts';
import { fillLines } from './fill-lines.ts';
import { eligibilityMessages } from './loyalty.ts';
import type { StoredLine, WantedLine } from './read-lines.ts';

/** What a cart and a checkout both store. */
export interface Contents {
  lines: StoredLine[];
  /** How many line ids have been given out. None is used twice. */
  lineCount: number;
  context?: Context;
  codes?: string[];
}

export interface PricedContents {
  visit: StoreVisit;
  basket: Basket;
  codes: JudgedCodes;
  messages: Message[];
}

export interface Filling {
  /** In place of the stored lines. */
  wanted?: WantedLine[];
  /** Set at checkout. */
  tip?: number;
}

/** The contents as the store would sell them now. */
export async function priceContents(
  sql: Sql,
  visit: StoreVisit,
  contents: Contents,
  { wanted = contents.lines, tip }: Filling = {},
): Promise<PricedContents> {
  const { lines, messages } = fillLines(visit, wanted, () => `li_${++contents.lineCount}`);
  const codes = await judgeCodes(sql, visit, contents.codes);
  const basket = priceBasket(visit, lines, { coupons: codes.accepted.map(({ rule }) => rule.coupon), tip });
  const shortfall = shortfallOf(visit, basket);
  if (shortfall) messages.push(shortfall);
  messages.push(
    ...codes.messages,
    ...idleCodeMessages(visit, codes, basket),
    ...eligibilityMessages(visit, contents.context?.eligibility),
  );
  return { visit, basket, codes, messages };
}

export function storedLinesOf({ lines }: Basket): StoredLine[] {
  return lines.map(({ id, variant, quantity, price }) => ({
    id,
    itemId: variant.id,
    quantity,
    title: variant.title,
    price: price.amount,
  }));
}
