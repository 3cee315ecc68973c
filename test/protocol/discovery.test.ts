import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { BINDINGS } from '../support/agent.ts';
import { GARLIC_CART } from '../support/demo.ts';
import { checkSchema, schemaExists } from '../support/official-schemas.ts';
import { rpc } from '../support/raw-http.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const read = async (path): Promise<any> => (await fetch(shop.url + path)).json();

test("the shop's profile and the guest's fit the official schema", async () => {
  const profile = await read('/.well-known/ucp');
  checkSchema('profile.json#/$defs/business_schema', profile);
  checkSchema('profile.json#/$defs/platform_schema', await read('/.well-known/ucp-agent'));
  expect(profile.keys).not.toHaveLength(0);
  expect(profile.signing_keys).toEqual(profile.keys);
});

test('the profile may be cached, and read from any site', async () => {
  const url = `${shop.url}/.well-known/ucp`;
  for (const method of ['GET', 'HEAD']) {
    const { status, headers } = await fetch(url, { method, redirect: 'error' });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([200, '*']);
    expect(headers.get('cache-control')).toBe('public, max-age=300');
    expect((await fetch(url, { headers: { 'if-none-match': headers.get('etag') } })).status).toBe(304);
  }
  expect((await fetch(url, { method: 'OPTIONS' })).headers.get('access-control-allow-methods')).toContain('GET');
});

test('every entry of the profile has its version, an official schema, and operations that are served', async () => {
  const { version, services, capabilities } = (await read('/.well-known/ucp')).ucp;
  expect(Object.keys(services)).toEqual(['dev.ucp.shopping', 'dev.ucp.common']);
  for (const entries of Object.values<any>(services)) {
    expect(entries.map(({ endpoint }) => endpoint)).toEqual([`${shop.url}/mcp`, shop.url]);
  }
  const official = Object.entries<any>({ ...services, ...capabilities }).filter(([name]) =>
    name.startsWith('dev.ucp.'),
  );
  for (const [name, entries] of official) {
    for (const entry of entries) {
      expect([name, entry.version, schemaExists(entry.schema)]).toEqual([name, version, true]);
      for (const parent of [entry.extends ?? []].flat()) expect(Object.keys(capabilities)).toContain(parent);
    }
  }

  const families = { location: '_locations', catalog: '_catalog|_product', cart: '_cart', checkout: '_checkout' };
  const listed = Object.entries({ ...families, order: '_order' })
    .filter(([family]) => Object.keys(capabilities).some((name) => name.split('.')[3] === family))
    .flatMap(([, pattern]) => Object.keys(BINDINGS).filter((name) => name.match(pattern)));
  expect((await rpc(shop.url, 'tools/list')).json.result.tools.map(({ name }) => name)).toEqual(listed);
  const { paths } = await read('/openapi.json');
  for (const name of listed) {
    const [method, path] = BINDINGS[name];
    expect(paths[path][method.toLowerCase()].operationId).toBe(name);
  }
});

test('a request built from the OpenAPI document works, and its reply fits the document', async () => {
  const { servers, paths } = await read('/openapi.json');
  const { parameters, requestBody, responses } = paths['/carts'].post;
  const headers = parameters.filter(({ required }) => required).map(({ name, example }) => [name, example]);
  const response = await fetch(`${servers[0].url}/carts`, {
    method: 'POST',
    headers,
    body: JSON.stringify(GARLIC_CART),
  });
  const fits = ({ content }, value) => new Ajv2020().validate(content['application/json'].schema, value);
  expect([fits(requestBody, GARLIC_CART), fits(requestBody, {})]).toEqual([true, false]);
  expect([response.status, fits(responses[201], await response.json())]).toEqual([201, true]);
});
