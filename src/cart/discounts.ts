import Type from 'typebox';
import { codePool, usageOf } from '../claims/claims.ts';
import type { Limited } from '../claims/reservation.ts';
import { type Message, warning } from '../messages.ts';
import { formatMoney } from '../money.ts';
import { type CodeRule, isInPeriod, isOpenFor } from '../pricing/rules.ts';
import type { StoreVisit, Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { CAPABILITY } from '../ucp.ts';
import { type Basket, occasionOf } from './basket.ts';

export const Discounts = Type.Object({
  codes: Type.Optional(
    Type.Array(Type.String({ maxLength: 100 }), { maxItems: 10, description: 'Every code that is to apply.' }),
  ),
});

/** An agent that has no discount extension cannot send codes, and so does not clear those that a shopper typed. */
export function readCodes(
  { capabilities }: Visit,
  given: { codes?: string[] } | undefined,
  earlier?: string[],
): string[] | undefined {
  return capabilities.has(CAPABILITY.discount) ? given?.codes : earlier;
}

/** The limits that an order with this code counts against. */
export function limitsOfCode(
  { coupon, maxUses, maxUsesPerShopper }: CodeRule,
  shopperId: string | undefined,
): Limited[] {
  const limits: Limited[] = [];
  if (maxUses) limits.push({ ...codePool(coupon.code), kind: 'code', limit: maxUses });
  if (maxUsesPerShopper) {
    limits.push({ ...codePool(coupon.code, shopperId), kind: 'code', limit: maxUsesPerShopper, isPersonal: true });
  }
  return limits;
}

export interface JudgedCodes {
  /** With each one's place in the list of codes. */
  accepted: { rule: CodeRule; index: number }[];
  messages: Message[];
}

/** A refused code gets a warning, and never stops the shopper. */
export async function judgeCodes(sql: Sql, visit: StoreVisit, codes: string[] = []): Promise<JudgedCodes> {
  const judged: JudgedCodes = { accepted: [], messages: [] };
  for (const [index, code] of codes.entries()) {
    const rule = visit.shop.rules.code(code);
    const others = judged.accepted.map((entry) => entry.rule);
    const refusal = rule ? await refusalOf(sql, visit, rule, others) : NOT_VALID;
    if (refusal) judged.messages.push(codeWarning(code, index, refusal));
    else judged.accepted.push({ rule: rule as CodeRule, index });
  }
  return judged;
}

type Refusal = [reason: string, words: string];

const NOT_VALID: Refusal = ['invalid', 'is not valid'];

function codeWarning(code: string, index: number, [reason, words]: Refusal): Message {
  return warning(`discount_code_${reason}`, `The code ${code} ${words}.`, `$.discounts.codes[${index}]`);
}

async function refusalOf(
  sql: Sql,
  visit: StoreVisit,
  rule: CodeRule,
  others: CodeRule[],
): Promise<Refusal | undefined> {
  const { now, shopper } = visit;
  if (others.includes(rule)) return ['already_applied', 'is already applied'];
  if (!isInPeriod(rule, now)) return now < rule.period[0] ? NOT_VALID : ['expired', 'has expired'];
  if (!shopper && (rule.membersOnly || rule.maxUsesPerShopper)) return ['user_not_logged_in', 'needs a linked account'];
  if (!isOpenFor(rule, occasionOf(visit))) return ['user_ineligible', 'does not apply to this shopper at this store'];
  if (others.some((other) => !other.combines || !rule.combines)) {
    return ['combination_disallowed', 'cannot be used with another code'];
  }
  for (const pool of limitsOfCode(rule, shopper?.id)) {
    if ((await usageOf(sql, pool)).used >= pool.limit) return ['expired', 'has been used up'];
  }
  return undefined;
}

export function isApplied({ bill }: Basket, { coupon }: CodeRule): boolean {
  return bill.savings.some(({ code }) => code === coupon.code);
}

/** Warnings for the good codes that save nothing on this basket. */
export function idleCodeMessages({ shop }: Visit, { accepted }: JudgedCodes, basket: Basket): Message[] {
  const worth = basket.bill.subtotal - basket.bill.itemsDiscount;
  return accepted
    .filter(({ rule }) => !isApplied(basket, rule))
    .map(({ rule: { coupon }, index }) =>
      codeWarning(
        coupon.code,
        index,
        worth < coupon.minimum
          ? ['minimum_not_met', `needs goods worth ${formatMoney(coupon.minimum, shop.currency)}`]
          : ['not_applicable', 'saves nothing on this order'],
      ),
    );
}

/** The discount extension's part of a reply. */
export function discountsView(
  { capabilities }: Visit,
  codes: string[] | undefined,
  { bill }: Basket,
): object | undefined {
  if (!capabilities.has(CAPABILITY.discount) || (!codes && bill.savings.length === 0)) return undefined;
  return {
    codes,
    applied: bill.savings.map(({ title, amount, code, byLine }, index) => ({
      title,
      amount,
      code,
      automatic: code === undefined || undefined,
      priority: index + 1,
      allocations: byLine?.map(([line, part]) => ({ path: `$.line_items[${line}]`, amount: part })),
    })),
  };
}
