import { BadValue } from './bad-value.ts';

const MAX_ID_LENGTH = 200;
const SCIENTIFIC = /^\d(?:[.,]\d+E\+?|E\+)\d+$/i;
export const FORMULA_ERROR = /^#(?:N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|#+)$/;

/** An item's id or a store's code. */
export function parseCode(text: string): string {
  if (SCIENTIFIC.test(text)) {
    throw new BadValue('has lost digits to a spreadsheet. Format the column as text, and export the file again');
  }
  if (FORMULA_ERROR.test(text)) throw new BadValue("is a spreadsheet's error, and not a code");
  if (text.length > MAX_ID_LENGTH) throw new BadValue(`is longer than ${MAX_ID_LENGTH} characters`);
  if (/\p{Cc}/u.test(text)) throw new BadValue('holds a line break or another control character');
  return text;
}

function checkDigit(digits: string): string {
  const sum = [...digits].reverse().reduce((total, digit, index) => total + Number(digit) * (index % 2 ? 1 : 3), 0);
  return String((10 - (sum % 10)) % 10);
}

function hasCheckDigit(digits: string): boolean {
  return digits.endsWith(checkDigit(digits.slice(0, -1)));
}

/** One code in ten ends in its check digit by chance, so only a column as a whole can tell. */
export function lackCheckDigits(cells: string[]): boolean {
  const codes = cells.map((cell) => cell.replace(/[ -]/g, '')).filter((code) => /^0*[1-9]\d{8,12}$/.test(code));
  return codes.filter(hasCheckDigit).length < codes.length / 2;
}

/** A GTIN with its leading zeros and its check digit, or a PLU. Of several, the first. */
export function parseBarcode(text: string, addCheckDigit: boolean): string | undefined {
  const digits = (parseCode(text).split(/[,;]/)[0] as string).replace(/\.0+$|[ -]/g, '');
  if (!/^\d{1,14}$/.test(digits)) throw new BadValue('is not a barcode of up to 14 digits, nor a PLU');
  const significant = digits.replace(/^0+/, '');
  if (significant.length <= 5) return significant || undefined;
  if (digits.length <= 8) return digits;
  if (addCheckDigit && significant.length < 14) return (significant + checkDigit(significant)).padStart(12, '0');
  return hasCheckDigit(digits) ? digits.padStart(12, '0') : digits;
}

/** Finds what a code names, also in another letter case or without its leading zeros, where only one thing fits. */
export class CodeIndex {
  readonly #exact = new Map<string, string>();
  readonly #loose = new Map<string, string | null>();

  constructor(ids: Iterable<string> = []) {
    for (const id of ids) this.add(id);
  }

  add(id: string, ...otherCodes: (string | undefined)[]): void {
    this.#exact.set(id, id);
    for (const code of [id, ...otherCodes]) if (code !== undefined) this.addAlias(code, id);
  }

  addAlias(code: string, id: string): void {
    const key = looseKey(code);
    this.#loose.set(key, this.#loose.has(key) && this.#loose.get(key) !== id ? null : id);
  }

  find(code: string): string | undefined {
    return this.#exact.get(code) ?? this.#loose.get(looseKey(code)) ?? undefined;
  }
}

function looseKey(code: string): string {
  return /^0*(\d{1,20})(?:\.0+)?$/.exec(code)?.[1] ?? code.toLowerCase();
}
