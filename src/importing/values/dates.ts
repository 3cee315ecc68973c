import { DateTime } from 'luxon';
import { BadValue } from './bad-value.ts';

export type DateOrder = 'mdy' | 'dmy';

const NUMERIC_DATE = /^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d\d)(?!\d)/;
const NAMED_MONTHS = ['d MMM yyyy', 'd MMM yy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* /i;
const PERIOD_DASH = / (?:[-–]|to) /i;
const MAX_DATE_LENGTH = 100;

/** The order that these dates show, if one of them has a day past the twelfth and none disagrees. */
export function dateOrderOf(cells: string[]): DateOrder | undefined {
  const dates = cells.map((cell) => NUMERIC_DATE.exec(cell));
  const [dayFirst, monthFirst] = [1, 2].map((place) => dates.some((date) => Number(date?.[place]) > 12));
  return dayFirst === monthFirst ? undefined : dayFirst ? 'dmy' : 'mdy';
}

/** `Monday, March 1st, 2027 9:00 AM` becomes `2027-03-01 9:00 AM`. */
function withNumberedMonth(text: string): string {
  return text.replace(WEEKDAY, '').replace(/^(?=.*[a-z]{3}).*?(?=,? \d\d?:|$)/i, (day) => {
    const words = day.replace(/(?<=\d)(?:st|nd|rd|th)\b|(?<=\bsep)t\b/gi, '').replace(/[-,./\s]+/g, ' ');
    const dates = NAMED_MONTHS.map((format) => DateTime.fromFormat(words, format, { zone: 'UTC', locale: 'en-US' }));
    return dates.find((date) => date.isValid)?.toISODate() ?? day;
  });
}

function toIso(text: string, fileOrder: DateOrder | undefined): string {
  const pad = (part: string): string => part.padStart(2, '0');
  return withNumberedMonth(text)
    .replace(/ ?(?:UTC|GMT)$/, 'Z')
    .replace(NUMERIC_DATE, (_, first: string, second: string, year: string) => {
      const order = fileOrder ?? dateOrderOf([text]);
      if (!order && Number(first) !== Number(second)) {
        throw new BadValue('could have the day or the month first. Write YYYY-MM-DD, or say which with --date-order');
      }
      const [month, day] = order === 'dmy' ? [second, first] : [first, second];
      return `${year.padStart(4, '20')}-${month}-${day}`;
    })
    .replace(/^(\d{4})[/.-](\d\d?)[/.-](\d\d?)/, (_, year, month, day) => `${year}-${pad(month)}-${pad(day)}`)
    .replace(/(?:,? |T)(\d\d?)(:\d\d(?::\d\d)?)\s?(?:([ap])m)?\s?/i, (_, hour, rest, half) => {
      const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
      return `T${pad(String(hours))}${rest}`;
    });
}

/** A time without an offset is in `zone`. With `throughDay`, a bare date means the end of that day. */
export function parseMoment(text: string, zone: string, order: DateOrder | undefined, throughDay = false): number {
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    throw new BadValue("is a spreadsheet's day number. Format the column as dates, and save the file again");
  }
  const iso = text.length > MAX_DATE_LENGTH ? '' : toIso(text.replace(/\s+/g, ' '), order);
  const moment = /^\d{4}-?\d\d-?\d\d/.test(iso) ? DateTime.fromISO(iso, { zone }) : undefined;
  if (!moment?.isValid) throw new BadValue('is not a date. Write it as 2026-12-24 or 2026-12-24T13:00-0800');
  // Spreadsheets and databases write a bare date as midnight.
  const isBare = !/T\d/.test(iso) || /T00:00(:00(\.0+)?)?$/.test(iso);
  return (isBare && throughDay ? moment.plus({ days: 1 }) : moment).toMillis();
}

/** `start/end`, of which one may be left out; or `start - end`, whose dates may have slashes. */
export function parsePeriod(text: string, zone: string, fileOrder?: DateOrder): { start?: number; end?: number } {
  const parts = text.split(PERIOD_DASH.test(text) ? PERIOD_DASH : '/').map((part) => part.trim());
  const [start, end, ...extra] = parts;
  const order = fileOrder ?? dateOrderOf(parts);
  if (end === undefined || extra.length > 0) throw new BadValue('is not start/end, such as 2026-12-01/2026-12-24');
  return {
    start: start ? parseMoment(start, zone, order) : undefined,
    end: end ? parseMoment(end, zone, order, !end.includes(':')) : undefined,
  };
}
