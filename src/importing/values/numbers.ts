import { BadValue } from './bad-value.ts';

export type DecimalMark = '.' | ',';

const PLAIN: Record<DecimalMark, RegExp> = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ',': /^(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d*)?$/,
};

/** What an unsigned number is worth with each decimal mark that it could have: "1,234" has two readings. */
export function readings(text: string): Partial<Record<DecimalMark, number>> {
  const digits = text.replace(/\s/g, ' ');
  const read = (mark: DecimalMark): number | undefined =>
    digits.length <= 40 && /\d/.test(digits) && PLAIN[mark].test(digits)
      ? Number(
          digits
            .split(mark)
            .map((part) => part.replace(/\D/g, ''))
            .join('.'),
        )
      : undefined;
  return { '.': read('.'), ',': read(',') };
}

/** Without full-width digits, and without the exponent of a spreadsheet's scientific format. */
export function plainDigits(text: string): string {
  const plain = text.replace(/[\uff01-\uff5e]/g, (character) => character.normalize('NFKC'));
  const value = /^-?\d([.,]\d+)?e[+-]?0?\d$/i.test(plain) ? Number(plain.replace(',', '.')) : undefined;
  return value?.toFixed(6) ?? plain;
}

/** The one decimal mark that these cells show. A spreadsheet leaves text such as `3.59 USD` as typed, so that tells nothing. */
export function decimalMarkOf(cells: string[]): DecimalMark | undefined {
  const marks = new Set(cells.map((cell) => /^[-\d.,]{0,20}\d([.,])\d{1,2}$/.exec(cell)?.[1]).filter(Boolean));
  return marks.size === 1 ? ([...marks][0] as DecimalMark) : undefined;
}

export function parseNumber(text: string, mark: DecimalMark | undefined): number {
  // Accountants write -2 as (2), and tills as 2-.
  const signed = plainDigits(text).replace(/^\((.+)\)$|^(.+)-$/, '-$1$2');
  const [, minus, digits = ''] = /^(?:([-−])|\+)?(.*)$/s.exec(signed) ?? [];
  const { '.': withPoint, ',': withComma } = readings(digits);
  const isAmbiguous = withPoint !== undefined && withComma !== undefined && withPoint !== withComma;
  if (isAmbiguous && !mark) {
    throw new BadValue(`could mean ${withPoint} or ${withComma}. Name the file's decimal mark with --decimal-mark`);
  }
  const value = mark === ',' ? (withComma ?? withPoint) : (withPoint ?? withComma);
  if (value === undefined) throw new BadValue('is not a number');
  if (value > 1e12) throw new BadValue('is too large');
  return minus && value ? -value : value;
}

export function parseWholeNumber(text: string, mark: DecimalMark | undefined, max: number): number {
  const value = parseNumber(text, mark);
  if (!Number.isInteger(value) || value < 0 || value > max)
    throw new BadValue(`is not a whole number from 0 to ${max}`);
  return value;
}
