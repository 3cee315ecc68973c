import { DateTime } from 'luxon';
import { type Shift, type Store, WEEKDAYS } from './store.ts';

export const MINUTES_PER_DAY = 1440;

/** Minutes from local midnight, the end excluded. The end of a shift that runs past midnight is over 1440. */
export type Span = [start: number, end: number];

function minutesOf(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}

function spanOf({ opens, closes }: Shift): Span {
  if (opens === '00:00' && closes === '23:59') return [0, MINUTES_PER_DAY];
  const [start, end] = [minutesOf(opens), minutesOf(closes)];
  return [start, end > start ? end : end + MINUTES_PER_DAY];
}

type Schedule = Pick<Store, 'hours' | 'exceptionHours'>;

/** A local day. Stepping back a day with a time zone costs a hundred times what it does without. */
interface Day {
  date: string;
  weekday: string | undefined;
}

function dayOf({ year, month, day }: DateTime, daysLater: number): Day {
  const midnight = new Date(Date.UTC(year, month - 1, day + daysLater));
  return { date: midnight.toISOString().slice(0, 10), weekday: WEEKDAYS.at(midnight.getUTCDay() - 1) };
}

function exceptionsOn(schedule: Schedule, { date }: Day): Partial<Shift>[] {
  return schedule.exceptionHours?.filter((rule) => rule.valid_from <= date && date <= rule.valid_through) ?? [];
}

function shiftsStartingOn(schedule: Schedule, day: Day): Span[] {
  const exceptions = exceptionsOn(schedule, day);
  if (exceptions.length > 0) return exceptions.filter((rule): rule is Shift => rule.opens !== undefined).map(spanOf);
  return (schedule.hours ?? []).filter((hours) => hours.day === day.weekday).map(spanOf);
}

function spansOn(schedule: Schedule, day: Day, dayBefore: Day): Span[] {
  // An exception takes over at midnight, and so cuts the night before short.
  const nightBefore = exceptionsOn(schedule, day).length > 0 ? [] : shiftsStartingOn(schedule, dayBefore);
  return [
    ...nightBefore.filter(([, end]) => end > MINUTES_PER_DAY).map(([, end]): Span => [0, end - MINUTES_PER_DAY]),
    ...shiftsStartingOn(schedule, day).map(([start, end]): Span => [start, Math.min(end, MINUTES_PER_DAY)]),
  ];
}

/** When the store is open within one local day, with the end of the night before. */
export function openSpans(schedule: Schedule, day: DateTime): Span[] {
  return spansOn(schedule, dayOf(day, 0), dayOf(day, -1));
}

/** Tells which stores are open at the instant. A store whose hours are not known never is. */
export function openAt(instant: number): (store: Store) => boolean {
  const clocks = new Map<string, { minute: number; day: Day; dayBefore: Day }>();
  return (store) => {
    let clock = clocks.get(store.timeZone);
    if (!clock) {
      const local = DateTime.fromMillis(instant, { zone: store.timeZone });
      clock = { minute: local.hour * 60 + local.minute, day: dayOf(local, 0), dayBefore: dayOf(local, -1) };
      clocks.set(store.timeZone, clock);
    }
    const { minute, day, dayBefore } = clock;
    return spansOn(store, day, dayBefore).some(([start, end]) => start <= minute && minute < end);
  };
}
