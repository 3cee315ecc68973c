import { parseMeasure, UNITS, type Unit } from '../../catalog/measure.ts';
import { BadValue } from './bad-value.ts';
import { type DecimalMark, parseNumber } from './numbers.ts';

export interface WrittenStock {
  count: number;
  /** Where the cell names one, as "12 ea" and "3.5 kg" do. */
  unit?: Unit;
}

const WITH_UNIT = /^(.{0,40}\d) ?([a-z]{1,10})\.?$/i;
/** Not packs or cases, which may hold several. */
const PIECES = /^(ea|each|units?|items?|pcs?|pieces?|ct)$/i;

export function parseStock(text: string, mark: DecimalMark | undefined): WrittenStock {
  const [, number = text, word] = WITH_UNIT.exec(text) ?? [];
  const count = parseNumber(number, mark);
  if (!word) return { count };
  if (PIECES.test(word)) return { count, unit: UNITS.ct };
  const unit = parseMeasure(`1 ${word}`)?.unit;
  if (unit?.dimension !== 'mass') throw new BadValue('is neither a number of pieces nor a weight');
  return { count, unit };
}
