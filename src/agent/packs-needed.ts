import { parseMeasure } from '../catalog/measure.ts';
import { amountOfMeasure } from '../search/packs.ts';
import { readLine, splitMeasure } from '../search/recipe-line.ts';

/** A pack that is a twentieth short will do for a recipe. */
const NEAR_ENOUGH = 0.05;

/** How many of a variant cover a recipe line, going by its title, as an agent must. One where that cannot be told. */
export function packsNeeded(line: string, title: string): number {
  const { words, text, measure } = splitMeasure(line);
  const { amount } = readLine(words, text, measure);
  // The number may be part of a name, as in "7 Up".
  if (!amount || title.toLowerCase().includes(line.trim().toLowerCase())) return 1;
  const isPiece = amount.isCount && /\b(each|single)\b/i.test(title);
  const content = isPiece ? { value: 1, isCount: true } : amountOfMeasure(parseMeasure(title));
  if (content?.isCount !== amount.isCount) return 1;
  return Math.max(1, Math.ceil(amount.value / content.value - NEAR_ENOUGH));
}
