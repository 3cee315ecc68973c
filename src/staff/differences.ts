import { stringify } from 'safe-stable-stringify';

const MAX_VALUE_LENGTH = 120;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A URL is cut to its origin, since the rest may hold a password or a key. */
export function inBrief(value: unknown): string {
  if (value === undefined) return 'none';
  if (typeof value === 'string' && value.includes('://')) return URL.parse(value)?.origin ?? 'a link';
  const text = isRecord(value)
    ? Object.entries(value)
        .filter(([, part]) => part !== undefined)
        .map(([name, part]) => `${name} ${inBrief(part)}`)
        .join(', ')
    : Array.isArray(value)
      ? value.slice(0, 20).map(inBrief).join(', ')
      : String(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

/** What differs between two documents, such as `delivery.fee: 0 → 5.99`. */
export function differences(before: unknown, after: unknown, path = ''): string[] {
  if (stringify(before) === stringify(after)) return [];
  if (isRecord(before) || isRecord(after)) {
    const [old, next] = [(before ?? {}) as Record<string, unknown>, (after ?? {}) as Record<string, unknown>];
    const names = Object.keys({ ...old, ...next });
    return names.flatMap((name) => differences(old[name], next[name], path ? `${path}.${name}` : name));
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return [`${path}: ${inBrief(before)} → ${inBrief(after)}`];
  const onlyIn = (list: unknown[], other: unknown[]): unknown[] => {
    const known = new Set(other.map((entry) => stringify(entry)));
    return list.filter((entry) => !known.has(stringify(entry)));
  };
  return [
    ...onlyIn(before, after).map((entry) => `${path}: removed ${inBrief(entry)}`),
    ...onlyIn(after, before).map((entry) => `${path}: added ${inBrief(entry)}`),
  ];
}
