import type { Row } from '../formats/table.ts';
import { cleanCell } from '../rows/cells.ts';
import { BadValue } from '../values/bad-value.ts';
import { parseSoldBy } from '../values/words.ts';
import type { Column } from './columns.ts';

function mixesPiecesAndWeights(values: string[]): boolean {
  try {
    const units = new Set(values.map(parseSoldBy));
    return units.has('each') && units.size > 1;
  } catch (fault) {
    if (fault instanceof BadValue) return false;
    throw fault;
  }
}

/**
 * A header such as "Unit" or "UOM" does not say whose unit it is, but a column of only "ea" and "lb" does.
 * Left out, it would sell a steak at the price of a pound.
 */
export function suggestSoldBy(columns: Column[], sample: Row[]): void {
  const valuesOf = (column: Column): string[] => {
    const place = columns.indexOf(column);
    return sample.flatMap(({ cells }) => cleanCell(cells[place]) ?? []);
  };
  if (columns.some(({ field }) => field === 'sold_by' || field === 'weighed')) return;
  // Beside a size of "5", "lb" is the unit of that.
  const size = columns.find(({ field }) => field === 'size');
  if (size && valuesOf(size).some((value) => /^[\d.,]+$/.test(value))) return;
  const open = columns.filter(({ source, field }) => !source || (source === 'suggested' && field === 'size_uom'));
  const found = open.find((column) => column.header && mixesPiecesAndWeights(valuesOf(column)));
  if (found) Object.assign(found, { field: 'sold_by', source: 'suggested' });
}
