import { DateTime } from 'luxon';
import type { InvalidInput } from '../../errors.ts';
import type { Shop } from '../../shop/shop.ts';
import type { Options } from './form.tsx';

export function localTime(instant: string | number, zone: string): DateTime {
  return DateTime.fromJSDate(new Date(instant), { zone }).setLocale('en-US');
}

export function dayName(time: DateTime): string {
  const days = time.startOf('day').diff(DateTime.now().setZone(time.zone).startOf('day'), 'days').days;
  const near = ['Yesterday', 'Today', 'Tomorrow'][Math.round(days) + 1];
  return near ?? time.toFormat(Math.abs(days) > 180 ? 'd LLL yyyy' : 'ccc d LLL');
}

/** A moment in the shop's time zone, such as "Today 14:05". */
export function moment({ settings }: Shop, instant: string | number, format = 'HH:mm'): string {
  const time = localTime(instant, settings.time_zone);
  return `${dayName(time)} ${time.toFormat(format)}`;
}

/** `change_settings` is "Change settings". */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

type Person = { first_name?: string | null; last_name?: string | null; email?: string };

export function personName({ first_name, last_name, email }: Person): string {
  return [first_name, last_name].filter(Boolean).join(' ') || email || 'No name';
}

export function storeName({ stores }: Shop, id: string): string {
  return stores.all.find((store) => store.id === id)?.name ?? id;
}

export function storeOptions({ stores }: Shop): Options {
  return stores.all.map(({ id, name }) => [id, name]);
}

export function milliseconds(ms: number): string {
  return `${ms.toLocaleString('en', { maximumFractionDigits: ms < 10 ? 1 : 0 })} ms`;
}

const PLAINER: [RegExp, string][] = [
  [/^must be >=/, 'must be at least'],
  [/^must be <=/, 'must be at most'],
  [/^must be >/, 'must be more than'],
  [/^must be an integer/, 'must be a whole number'],
  [/^must not have fewer than 1 items/, 'needs at least one'],
  [/^must not have fewer than (\d+) items/, 'needs at least $1'],
  [/^must match (format "uri"|pattern "\^https).*/, 'must be a web address, such as https://example.com.'],
  [/^must match .*/, 'does not have the right form.'],
];

/** A schema's complaint, in a grocer's words. */
export function problemOf({ problem }: InvalidInput): string {
  return PLAINER.reduce((text, [pattern, plainer]) => text.replace(pattern, plainer), problem);
}
