import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { sqliteFile } from '../../src/storage/open.ts';
import { runCli } from '../support/processes.ts';
import { sendRaw } from '../support/raw-http.ts';
import { storageForTest, useShop } from '../support/shop.ts';

const MIB = 1 << 20;
const shop = useShop();
afterEach(() => vi.useRealTimers());

const agentHeader = () => ({ 'ucp-agent': `profile="${shop.url}/.well-known/ucp-agent"` });
const searchOf = (bytes) => '{"query":"milk"}'.padEnd(bytes);
const search = (body, headers = {}) =>
  sendRaw(`${shop.url}/catalog/search`, { body, headers: { ...agentHeader(), ...headers } });

function unfinishedSearch(headers = {}) {
  const started = request(`${shop.url}/catalog/search`, {
    method: 'POST',
    agent: false,
    headers: { ...agentHeader(), ...headers },
  });
  onTestFinished(() => started.destroy());
  return started.on('error', () => {});
}

test.each([{}, { 'transfer-encoding': 'chunked' }])('a body may be 1 MiB and no more, with %j', async (headers) => {
  expect((await search(searchOf(MIB), headers)).json.products).not.toEqual([]);
  expect(await search(searchOf(MIB + 1), headers)).toMatchObject({ status: 413, json: { code: 'request_too_large' } });
});

test.each(['/catalog/search', '/mcp'])(
  'a client that sends all before it reads gets the refusal from %s',
  async (path) => {
    const socket = connect(shop.server.port, '127.0.0.1').pause();
    onTestFinished(() => socket.destroy());
    const head = `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${30 * MIB}\r\n\r\n`;
    await promisify(socket.write).call(socket, head + searchOf(30 * MIB));
    expect(String(await once(socket.resume(), 'data'))).toMatch(/^HTTP\/1.1 413 /);
  },
);

test('a body that stops coming is refused', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const slow = unfinishedSearch({ expect: '100-continue' });
  await once(slow, 'continue');
  slow.write('{');
  vi.advanceTimersByTime(30_000);
  const [response] = await once(slow, 'response');
  expect([response.statusCode, (await json(response)).code]).toEqual([408, 'request_timeout']);
});

test('large bodies share bounded room, ordinary calls pass while it is full, and it is given back', async () => {
  const hoarders = Array.from({ length: 80 }, () => unfinishedSearch());
  const refused = Promise.any(hoarders.map((hoarder) => once(hoarder, 'response')));
  for (const hoarder of hoarders) hoarder.write(searchOf(MIB - 1));
  const [refusal] = await refused;
  expect([refusal.statusCode, refusal.headers['retry-after']]).toEqual([503, '1']);
  expect((await search(searchOf(100))).status).toBe(200);

  for (const hoarder of hoarders) hoarder.destroy();
  await expect.poll(async () => (await search(searchOf(MIB))).status).toBe(200);
  for (let count = 0; count < 70; count++) expect((await search(searchOf(MIB))).status).toBe(200);
});

test.each([
  ['Cannot listen', () => ['--port', String(shop.server.port)]],
  ['trusted proxies', () => ['--trust-proxy', 'true']],
  ['PEM', (file) => ['--tls-cert', file, '--tls-key', file]],
  ['percent-encoded', () => ['--data', '', '--database-url', 'postgres://grocer:sesame#1@localhost/shop']],
  ['only one', () => ['--database-url', 'postgres://grocer:sesame@localhost/shop']],
  ['SMTP URL', () => ['--smtp-url', '127.0.0.1:2525']],
  ['SMTP URL', () => ['--smtp-url', 'smtp://grocer:12/sesame#1@127.0.0.1']],
  [
    '"taxRate" is not an extension',
    () => ['--extensions', shop.storage.file('typo.mjs', 'export default { taxRate() {} };')],
  ],
  ['default export', (file) => ['--extensions', file]],
])('serve refuses a wrong flag with the words "%s", and with no stack or password', async (cause, flags) => {
  const file = shop.storage.file('text.mjs', 'export const taxRates = 1;');
  const { code, stderr } = await runCli(['serve', '--port', '0', ...shop.storage.flags, ...flags(file)]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^error: .*${cause}.*\n$`))]);
  expect(stderr).not.toContain('sesame');
});

test('a file that is no database is named as that', async () => {
  const storage = await storageForTest();
  writeFileSync(sqliteFile(storage.dataDir), 'id,title\n'.repeat(100));
  expect((await storage.cli(['serve', '--port', '0'])).stderr).toMatch(/^error: .*not a database\n$/);
});
