import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { BUYER, card, echo, slotsOf } from '../checkout/buying.ts';
import { codesOf, totalOf } from '../support/agent.ts';
import { GARLIC, GARLIC_CART } from '../support/demo.ts';
import { checkReply } from '../support/official-schemas.ts';
import { CLI } from '../support/processes.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const INFO = { name: 'test', version: '1' };
const AUTO = { versionNegotiation: { mode: 'auto' } } as const;
const at = (path) => new URL(path, shop.url);
const command = () => ({
  command: process.execPath,
  args: [CLI, 'stdio', ...shop.storage.flags],
  env: { UCP_GROCER_DATABASE_URL: shop.storage.databaseUrl ?? '' },
});

/** Having listed the tools, a client checks each result against the tool's output schema. */
async function shopWith(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getInstructions()).toContain('Valley Grocers');
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('search_catalog');
  async function call(name, args) {
    const { structuredContent } = await client.callTool({ name, arguments: args });
    checkReply(name, structuredContent);
    return structuredContent;
  }
  expect((await call('search_catalog', { catalog: { query: 'garlic' } })).products[0].variants[0].id).toBe(GARLIC);
  const { id } = await call('create_cart', { cart: GARLIC_CART });
  expect(totalOf(await call('cancel_cart', { id, meta: { 'idempotency-key': id } }), 'subtotal')).toBe(249);
  expect(codesOf(await call('get_cart', { id }))).toEqual(['not_found']);
  await expect(call('create_cart', { cart: { line_items: 'garlic' } })).rejects.toThrow('line_items must be an array');

  const started = await call('create_checkout', { checkout: { ...GARLIC_CART, buyer: BUYER } });
  await call('update_checkout', { id: started.id, checkout: echo(started, slotsOf(started)[1].id) });
  const payment = { id: started.id, checkout: card(), meta: { 'idempotency-key': started.id } };
  expect((await call('complete_checkout', payment)).status).toBe('completed');

  const { resources } = await client.listResources();
  expect((await client.readResource({ uri: resources[0].uri })).contents[0].text).toContain('refund_policy');
  const [{ name }] = (await client.listPrompts()).prompts;
  expect((await client.getPrompt({ name, arguments: { list: 'leeks' } })).messages[0].content.text).toContain('leeks');
}

test.each([
  ['streamable HTTP', () => new StreamableHTTPClientTransport(at('/mcp'))],
  ['HTTP+SSE at /sse', () => new SSEClientTransport(at('/sse'))],
  ['HTTP+SSE at /mcp', () => new SSEClientTransport(at('/mcp'))],
  ['stdio', () => new StdioClientTransport(command())],
])('the 1.x client shops over %s', async (_, transport) => {
  const client = new ClientV1(INFO);
  await shopWith(client, transport());
  expect(await client.ping()).toEqual({});
});

test.each([
  ['streamable HTTP', '2026-07-28', () => new v2.StreamableHTTPClientTransport(at('/mcp'))],
  ['streamable HTTP', '2025-11-25', () => new v2.StreamableHTTPClientTransport(at('/mcp'))],
  ['streamable HTTP', '2025-06-18', () => new v2.StreamableHTTPClientTransport(at('/mcp'))],
  ['streamable HTTP', '2025-03-26', () => new v2.StreamableHTTPClientTransport(at('/mcp'))],
  ['HTTP+SSE', '2024-11-05', () => new v2.SSEClientTransport(at('/sse'))],
  ['stdio', '2026-07-28', () => new StdioV2(command())],
  ['stdio', '2025-11-25', () => new StdioV2(command())],
])('the 2.x client shops over %s in revision %s', async (_, revision, transport) => {
  const client = new v2.Client(INFO, revision === '2026-07-28' ? AUTO : { supportedProtocolVersions: [revision] });
  await shopWith(client, transport());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
});
