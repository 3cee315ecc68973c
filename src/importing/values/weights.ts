import { UNITS, type Unit } from '../../catalog/measure.ts';

/** To the thousandth, as stock is kept. */
export function weightIn(soldBy: 'lb' | 'kg', value: number, unit: Unit): number {
  return Math.round(value * (unit.size / UNITS[soldBy].size) * 1000) / 1000;
}
