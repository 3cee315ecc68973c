import { DateTime } from 'luxon';
import type { ExceptionHours, Shift } from '../../locations/store.ts';
import { BadValue } from './bad-value.ts';

const TIME = String.raw`(\d{1,2})(?:[:.h]?(\d\d))?(?::00)? ?(?:([ap])\.?m?\.?)?`;
const SHIFT = new RegExp(`^${TIME} ?(?:[-–—]|to) ?${TIME}$`, 'i');
const NOT_HOURS = 'is not opening hours. Write them as 08:30-17:00, or x for closed';
const MORNING_OR_EVENING = 'could mean the morning or the evening. Write it as 07:00-22:00, or with AM and PM';

function clock(hour = '', minute = '00', half?: string): string {
  if (Number(minute) > 59 || (half ? Number(hour) > 12 : Number(hour + minute) > 2400)) throw new BadValue(NOT_HOURS);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour) % 24;
  return `${String(hours).padStart(2, '0')}:${minute}`;
}

function parseShift(text: string, isLast = true): Shift {
  const match = SHIFT.exec(text.trim().replace(/\s+/g, ' '));
  if (!match) throw new BadValue(NOT_HOURS);
  const [, openHour = '', openMinute, openHalf, closeHour = '', closeMinute, closeHalf] = match;
  const [opens, closes] = [clock(openHour, openMinute, openHalf), clock(closeHour, closeMinute, closeHalf)];
  // "9-5" and "9:00-5:00" could close in the afternoon or before dawn.
  const mayClosePm = !closeHalf && /^[1-9]/.test(closeHour) && closeHour !== '24';
  if (mayClosePm && closes <= opens && opens < '13:00') throw new BadValue(MORNING_OR_EVENING);
  // Nor is "7-10" likely to close, or "1-5pm" to open, in the morning. A leading zero shows a 24-hour clock.
  const closesEarly = mayClosePm && isLast && closes < '12:00';
  const opensEarly = !openHalf && closeHalf !== undefined && opens < '05:00';
  if (/^[1-9]/.test(openHour) && opens < '12:00' && (closesEarly || opensEarly)) throw new BadValue(MORNING_OR_EVENING);
  if (opens === '00:00' && closes === '00:00') return { opens, closes: '23:59' };
  if (opens === closes) throw new BadValue('opens and closes at the same time. Write 00:00-24:00 for the whole day');
  return { opens, closes };
}

/** One day's shifts; none when the store is closed. */
export function parseShifts(text: string): Shift[] {
  if (/^(x|closed)$/i.test(text)) return [];
  if (/^(open )?24 ?(h|hrs|hours)$/i.test(text)) return [parseShift('00:00-24:00')];
  const written = text.split(/[,;]/).filter((shift) => shift.trim());
  const shifts = written.map((shift, index) => parseShift(shift, index === written.length - 1));
  // The second shift of "11-2pm, 5-9pm" does not open at dawn.
  const swallows = ({ opens, closes }: Shift, earlier?: Shift): boolean =>
    earlier !== undefined && opens < earlier.opens && closes > earlier.opens;
  if (shifts.some((shift, index) => swallows(shift, shifts[index - 1]))) throw new BadValue(MORNING_OR_EVENING);
  return shifts;
}

/** `2026-12-24: 09:00-13:00, 2026-12-25: x`. A date comes again for a second shift. */
export function parseSpecialHours(text: string): ExceptionHours[] {
  const [before, ...parts] = text.split(/(\d{4}-\d\d-\d\d) ?:/);
  if (before) throw new BadValue('is not special hours. Write them as 2026-12-24: 09:00-13:00, 2026-12-25: x');
  const hours: ExceptionHours[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const date = parts[index] as string;
    if (!DateTime.fromISO(date).isValid) throw new BadValue(`has ${date}, which is not a date`);
    const shifts = parseShifts((parts[index + 1] as string).trim().replace(/[,;]$/, ''));
    for (const shift of shifts.length > 0 ? shifts : [{}])
      hours.push({ valid_from: date, valid_through: date, ...shift });
  }
  return hours;
}
