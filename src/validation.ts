import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import type { Static, TSchema } from 'typebox';
import { InvalidInput } from './errors.ts';

export const MAX_NESTING = 32;
const MAX_PATH_LENGTH = 200;

function createAjv(options: Options): Ajv {
  const ajv = new Ajv({
    strict: false,
    strictNumbers: true,
    verbose: true,
    validateSchema: false,
    meta: false,
    // It takes longer than it saves.
    code: { optimize: false },
    ...options,
  });
  formats.default(ajv);
  return ajv;
}

const plain = createAjv({});
const converting = createAjv({ coerceTypes: 'array' });
const defaulting = createAjv({ useDefaults: true });

/**
 * Makes a function that returns its argument, typed, or throws `InvalidInput` with the path and the cause.
 * `fromText` is for queries and forms, in which every value arrives as text.
 */
export function validator<Schema extends TSchema>(
  schema: Schema,
  { fillDefaults = false, fromText = false } = {},
): (value: unknown) => Static<Schema> {
  let check: ValidateFunction | undefined;
  return (value) => {
    // Compiled on first use, to keep start-up short.
    check ??= (fillDefaults ? defaulting : fromText ? converting : plain).compile(schema);
    if (check(value)) return value as Static<Schema>;
    throw explain(check.errors as ErrorObject[]);
  };
}

function explain(errors: ErrorObject[]): InvalidInput {
  // Of a value that may also be null, say what else it may be.
  const isNullable = errors.length === 3 && errors[1]?.params.type === 'null';
  const fault = errors.at(isNullable ? 0 : -1) as ErrorObject;
  const path = `$${fault.instancePath.replace(/\/(\d+)(?=\/|$)/g, '[$1]').replaceAll('/', '.')}`;
  switch (fault.keyword) {
    case 'required':
      return new InvalidInput(`${path}.${fault.params.missingProperty}`, 'is required.');
    case 'additionalProperties': {
      const known = Object.keys(fault.parentSchema?.properties ?? {}).join(', ');
      return new InvalidInput(
        `${path}.${fault.params.additionalProperty}`.slice(0, MAX_PATH_LENGTH),
        `is not supported. Use one of: ${known}.`,
      );
    }
    case 'type': {
      const type = String(fault.params.type);
      return new InvalidInput(path, `must be ${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}, not ${kind(fault.data)}.`);
    }
    case 'enum':
      return new InvalidInput(path, `must be one of: ${fault.params.allowedValues.join(', ')}.`);
    case 'maxItems':
      return new InvalidInput(path, `may hold ${fault.params.limit} entries at most.`, 'request_too_large');
    default:
      return new InvalidInput(path, `${fault.message?.replace('NOT', 'not')}.`);
  }
}

/** Names a wrong value without repeating text, which may be a secret. */
function kind(value: unknown): string {
  if (typeof value === 'string') return 'a string';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** Refuses parsed JSON that no schema would catch: deep nesting, and the NUL that PostgreSQL cannot store. */
export function checkJson(value: unknown): void {
  const fault = findFault(value, 0);
  if (fault) throw new InvalidInput(`$${fault.path}`.slice(0, MAX_PATH_LENGTH), fault.problem);
}

function findFault(value: unknown, depth: number): { path: string; problem: string } | undefined {
  if (typeof value === 'string' && value.includes('\0')) return { path: '', problem: 'must not hold a NUL character.' };
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth === MAX_NESTING) return { path: '', problem: `is nested more than ${MAX_NESTING} levels deep.` };
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof key === 'string' && key.includes('\0'))
      return { path: '', problem: 'must not have a NUL character in the name of a field.' };
    const fault = findFault((value as Record<string, unknown>)[key], depth + 1);
    if (fault) return { ...fault, path: (Array.isArray(value) ? `[${key}]` : `.${key}`) + fault.path };
  }
  return undefined;
}
