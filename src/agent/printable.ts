import { stripVTControlCharacters } from 'node:util';

/** Text from another server must not drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, '');
}
