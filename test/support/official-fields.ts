import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { present } from './presence.ts';

function resolve(url: URL) {
  const file = JSON.parse(readFileSync(join(present.schemas, url.pathname.replace(/^.*?\/schemas\//, '')), 'utf8'));
  return url.hash
    .split('/')
    .slice(1)
    .reduce((schema, name) => schema[name], file);
}

/** The paths, such as `line_items[].item.id`, of the fields that an official schema lets a request of this kind hold. */
export function officialFields(reference: string, kind: string): string[] {
  const [named, omitted] = [new Set<string>(), new Set<string>()];
  function walk(schema, base: URL, path: string) {
    if (schema.$ref) walk(resolve(new URL(schema.$ref, base)), new URL(schema.$ref, base), path);
    for (const part of [schema.allOf, schema.anyOf, schema.oneOf, schema.then].flat()) if (part) walk(part, base, path);
    if (schema.items) walk(schema.items, base, `${path}[]`);
    for (const [name, property] of Object.entries<any>(schema.properties ?? {})) {
      const rule = property.ucp_request?.[kind] ?? property.ucp_request;
      const isOmitted = (rule?.transition?.from ?? rule) === 'omit';
      (isOmitted ? omitted : named).add(`${path}.${name}`);
      if (!isOmitted) walk(property, base, `${path}.${name}`);
    }
  }
  walk({ $ref: reference }, new URL('https://ucp.dev/schemas/'), '');
  return [...named].filter((path) => !omitted.has(path)).map((path) => path.slice(1));
}
