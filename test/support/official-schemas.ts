import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { present } from './presence.ts';

const BASE = 'https://ucp.dev/2026-08-25/schemas/';

/** One file serves requests and responses; each property's `ucp_response` says what holds for a response. */
function forResponses(schema) {
  if (typeof schema !== 'object' || schema === null) return;
  for (const [name, property] of Object.entries<any>(schema.properties ?? {})) {
    const annotation = property?.ucp_response;
    const rule = annotation?.transition?.from ?? annotation?.read ?? annotation;
    if (typeof rule !== 'string') continue;
    schema.required = (schema.required ?? []).filter((required) => required !== name);
    if (rule === 'required') schema.required.push(name);
    if (rule === 'omit') delete schema.properties[name];
  }
  Object.values(schema).forEach(forResponses);
}

let ajv;

function load() {
  ajv = new Ajv2020({ strict: false, validateSchema: false, inlineRefs: false });
  addFormats(ajv);
  for (const file of readdirSync(present.schemas, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.json')) continue;
    const schema = JSON.parse(readFileSync(join(present.schemas, file), 'utf8'));
    forResponses(schema);
    ajv.addSchema(schema);
  }
}

/** Throws unless `value` fits the official schema at `path`, such as `shopping/order.json`. */
export function checkSchema(path, value) {
  if (!present.schemas) return;
  if (!ajv) load();
  const validate = ajv.getSchema(BASE + path);
  if (!validate(value))
    throw new Error(`Not valid by ${path}: ${ajv.errorsText(validate.errors)}\n${JSON.stringify(value)}`);
}

/** Whether the release has a file at this URL. True where the schemas are not present. */
export function schemaExists(url) {
  return !present.schemas || existsSync(url.replace(BASE.replace('schemas/', ''), `${present.schemas}/../`));
}

const CONTAINED = {
  search_locations: ['common/location_search.json', 'search_response'],
  lookup_locations: ['common/location_lookup.json', 'lookup_response'],
  search_catalog: ['shopping/catalog_search.json', 'search_response'],
  lookup_catalog: ['shopping/catalog_lookup.json', 'lookup_response'],
  get_product: ['shopping/catalog_lookup.json', 'get_product_response'],
};

const EXTENSIONS = {
  'dev.ucp.shopping.fulfillment': 'shopping/fulfillment.json',
  'dev.ucp.shopping.discount': 'shopping/discount.json',
  'dev.ucp.shopping.buyer_consent': 'shopping/buyer_consent.json',
  'dev.ucp.common.loyalty': 'common/loyalty.json',
};

function refuseNulls(value, path = '$') {
  if (value === null) throw new Error(`${path} is null; a field with no value must be left out.`);
  if (typeof value === 'object') for (const key in value) refuseNulls(value[key], `${path}.${key}`);
}

/** Checks an operation's reply against its schema, and against that of each extension which it lists. */
export function checkReply(operation, payload) {
  refuseNulls(payload);
  const hasErrorShape = !/_(locations|catalog)$/.test(operation);
  if (payload.ucp.status === 'error' && hasErrorShape) return checkSchema('common/types/error_response.json', payload);
  const [file, definition] = CONTAINED[operation] ?? [`shopping/${operation.split('_')[1]}.json`];
  const inner = definition ? `/$defs/${definition}` : '';
  checkSchema(inner ? `${file}#${inner}` : file, payload);
  const names = Object.keys(payload.ucp.capabilities);
  const root = names.find((name) => !(name in EXTENSIONS));
  for (const name of names.filter((name) => name in EXTENSIONS)) {
    checkSchema(`${EXTENSIONS[name]}#/$defs/${root}${inner}`, payload);
  }
}
