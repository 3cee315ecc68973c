import type { Row } from './table.ts';

const TOTAL = '(?:(?:grand|sub|dept|department|category|store|report)[ -]?)?(?:totals?|totale|totaal|sum|summe|gesamt)';
const FOOTER = String.raw`page \d+(?: ?(?:of|/) ?\d+)?|end of (?:report|file)|(?:printed|generated|exported)(?: on| at)?:? \d.*|\d+ (?:rows?|records?|items?)(?: affected| selected| listed)?`;
const LABEL = new RegExp(
  String.raw`^[\s*(=-]*(?:${TOTAL}(?: items| records| rows)?(?::? [\d.,]+)?|${FOOTER})[\s*).:=-]*$`,
  'i',
);
/** As Excel's subtotals and till reports name a group: "Dairy Total", "Total for Dairy". */
const GROUP_LABEL = /\S totals?:?\s*$|^\s*(?:sub)?totals?(?: for |: ?)\S/i;
const FIGURE = /^=|^\P{L}*(?:\d ?\p{L}{1,8}\.?\s*)?$/u;
const MAX_LABEL_LENGTH = 100;

/** The indexes of these columns, or -1. */
export type Places = Record<'id' | 'title' | 'store', number>;

export function isSummaryLabel(cell: string | null | undefined, mayNameGroup = true): boolean {
  if (!cell || cell.length > MAX_LABEL_LENGTH) return false;
  return LABEL.test(cell) || (mayNameGroup && GROUP_LABEL.test(cell));
}

/**
 * Whether a row is a report's total or footer: a label, no id apart from that, and otherwise figures alone. So the
 * cereal called Total stays a product.
 */
export function isSummaryRow({ cells }: Row, places: Places): boolean {
  const id = cells[places.id];
  if (id?.trim() && !isSummaryLabel(id)) return false;
  const label = cells.findIndex((cell, place) => isSummaryLabel(cell, place !== places.title));
  if (label < 0) return false;
  return cells.every(
    (cell, place) =>
      place === label ||
      place === places.store ||
      (place !== places.title && isSummaryLabel(cell)) ||
      FIGURE.test(cell?.slice(0, MAX_LABEL_LENGTH) ?? ''),
  );
}
