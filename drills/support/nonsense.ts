import { pick } from '../../bench/support/random.ts';

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  maxLength?: number;
}

/** None of these is a URL with a host, so that no request can make the shop call anyone. */
// biome-ignore format: a list of short values
const TEXTS = [
  '', ' ', '0', '-1', '1e999', 'NaN', 'null', 'true', 'milk', 'a'.repeat(300), 'milk '.repeat(3000), '\0', '\ud800',
  '\r\n', '%', '%zz', '_', '\\', '"', "'; --", '<b>', '../..', '__proto__', 'constructor', 'toString', 'İß🥑\u202e', '((((', '*',
  '1/0 cups', '9'.repeat(400), 'http://', 'mailto:', '@', 'a@example.com', 'US', 'en-', 'USD', '60614', 'e30', 'bnVsbA',
  '2027-02-30', '0000-00-00T00:00:00Z', '2016-12-31T23:59:60Z', '9999-12-31T23:59:59-23:59', '2027-03-14T02:30:00-06:00',
];
const NUMBERS = [0, -1, 1, 2, 0.5, 1e-300, 90, -180, 999, 2 ** 31, 2 ** 53 - 1, 2 ** 63, 1e308, -1e308];
const DEEP = JSON.parse('['.repeat(200) + ']'.repeat(200));
const OTHERS = [null, true, false, [], {}, [null], [[]], { length: 1e9 }, { toString: 1 }, DEEP];
const MAX_REMEMBERED = 40;

/** Makes values that are nearly right for a schema: they get past the first checks, which plain noise would not. */
export class Nonsense {
  readonly random: () => number;
  /** Texts that the shop has sent, by the name of their field. */
  readonly #seen = new Map<string, string[]>();

  constructor(random: () => number) {
    this.random = random;
  }

  learn(value: unknown, name = ''): void {
    if (typeof value === 'object' && value !== null) {
      for (const [key, part] of Object.entries(value)) this.learn(part, Array.isArray(value) ? name : key);
    } else if (typeof value === 'string' && !value.includes('//')) {
      const seen = this.#seen.get(name) ?? [];
      if (!seen.includes(value)) this.#seen.set(name, [value, ...seen].slice(0, MAX_REMEMBERED));
    }
  }

  text(name = ''): string {
    const seen = this.#seen.get(name) ?? (/ids?$/.test(name) ? this.#seen.get('id') : undefined);
    return pick(this.random, seen && this.random() < 0.6 ? seen : TEXTS);
  }

  anything(): unknown {
    return pick<unknown>(this.random, pick<unknown[]>(this.random, [TEXTS, NUMBERS, OTHERS]));
  }

  /** A copy of `value` with one part, at any depth, replaced or left out. */
  spoil(value: unknown, schema: Schema = {}, name = ''): unknown {
    if (typeof value !== 'object' || value === null || this.random() < 0.1) {
      return this.random() < 0.2 ? this.anything() : this.make(schema, name);
    }
    if (Array.isArray(value)) {
      const index = Math.floor(this.random() * value.length);
      return value.toSpliced(index, Number(this.random() < 0.8), this.spoil(value[index], schema.items, name));
    }
    const key = pick(this.random, [...Object.keys(value), ...Object.keys(schema.properties ?? {}), this.text()]);
    const part = Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
    return { ...value, [key]: this.random() < 0.05 ? undefined : this.spoil(part, schema.properties?.[key], key) };
  }

  make(schema: Schema, name = ''): unknown {
    const { random } = this;
    if (schema.anyOf) return this.make(pick(random, schema.anyOf), name);
    if (schema.enum || schema.const) return pick(random, schema.enum ?? [schema.const]);
    switch (pick(random, [schema.type].flat())) {
      case 'string':
        return this.text(name).slice(0, schema.maxLength);
      case 'boolean':
        return random() < 0.5;
      case 'integer':
      case 'number':
        return Math.min(Math.max(pick(random, NUMBERS), schema.minimum ?? -Infinity), schema.maximum ?? Infinity);
      case 'array': {
        const length = random() < 0.02 ? Math.min(schema.maxItems ?? 200, 200) : pick(random, [0, 1, 1, 1, 2, 3]);
        return Array.from({ length }, () => this.make(schema.items ?? {}, name));
      }
      case 'object': {
        const named = Object.entries(schema.properties ?? {}).filter(
          ([key]) => schema.required?.includes(key) || random() < 0.3,
        );
        const unnamed = Object.values(schema.patternProperties ?? {}).map((part) => [this.text('id'), part] as const);
        return Object.fromEntries([...named, ...unnamed].map(([key, part]) => [key, this.make(part, key)]));
      }
      default:
        return this.anything();
    }
  }
}
