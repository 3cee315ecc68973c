import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { present } from '../support/presence.ts';
import { runCli } from '../support/processes.ts';
import { onPostgres, shopForTest, storageForTest } from '../support/shop.ts';
import { SMALL_SHOP, startPlatform } from '../trust/platform.ts';
import { findingsOf, startFaultyShop } from './faulty-shop.ts';

const doctor = (url, args = [], env?) => runCli(['doctor', url, '--max-latency', '60000', ...args], { env });

async function findings(url, args = [], env?) {
  const { code, stdout, stderr } = await doctor(url, ['--json', ...args], env);
  expect(stderr).toBe('');
  return { code, found: findingsOf(JSON.parse(stdout)) };
}

const NO_DELIVERY = 'warn catalog.delivery';

test('a new real shop passes, is told that it delivers nowhere, and fails only with --strict', async () => {
  const stores = 'Store code,Business name\nmain,Main Street';
  const shop = await shopForTest({ ...SMALL_SHOP, stores, sandbox: false });
  const { code, stdout } = await doctor(shop.url.replace('http://', ''));
  expect(stdout).toMatch(/WARN .*delivery.*\n +This shop does not deliver.*\n +To mend: .*delivery area/);
  expect(stdout).toMatch(/\d+ passed, 0 failed, 1 with a warning, \d+ skipped/);
  expect(code).toBe(0);
  expect(await findings(shop.url, ['--strict'])).toEqual({ code: 1, found: [NO_DELIVERY] });
  expect(await findings(shop.url, ['--item', 'caviar'])).toEqual({ code: 1, found: ['fail catalog.search'] });
});

test('the admin API gives the report, for an empty shop too', async () => {
  const shop = await shopForTest({ empty: true });
  const { status, body } = await (await shop.admin(['settings']))('POST', '/doctor');
  expect([status, body.ok]).toEqual([200, false]);
  expect(body.checks.filter((check) => check.status === 'fail' && check.id !== 'replies.latency')).toMatchObject([
    { id: 'catalog.search', detail: expect.stringContaining('no stores'), fix: expect.stringContaining('Load') },
  ]);
});

test("a shop that admits only approved platforms is checked with a platform's key", async () => {
  const platform = await startPlatform();
  onTestFinished(() => platform.stop());
  const agents = { only_approved: true, platforms: [{ profile: platform.profile, status: 'approved' }] };
  const shop = await shopForTest({ ...SMALL_SHOP, settings: { agents } });
  expect(await findings(shop.url)).toEqual({ code: 0, found: ['warn access.call'] });
  const key = (await shop.storage.cli(['platform', 'create-key', platform.profile])).stdout.trim();
  expect(await findings(shop.url, ['--api-key', key, '--profile', platform.profile])).toEqual({
    code: 0,
    found: [NO_DELIVERY],
  });
});

describe.skipIf(onPostgres)('whichever the database', () => {
  test("a server's text can neither drive the terminal nor forge a line", async () => {
    const body = '{\u001b[2J\n  ok    All is well';
    const server = await startLoopbackServer({
      '/.well-known/ucp': (_, response) => response.writeHead(500).end(body),
    });
    onTestFinished(() => server.stop());
    const { code, stdout } = await doctor(server.url);
    expect([code, stdout.includes('All is well')]).toEqual([1, true]);
    expect(stdout).not.toContain('\u001b');
    expect(stdout).not.toMatch(/^ {2}ok/m);
  });

  test('what is no URL is refused', async () => {
    expect(await doctor('ftp://shop')).toMatchObject({ code: 1, stderr: expect.stringContaining('not the URL') });
  });

  test('plain HTTP fails anywhere but under the names of loopback', async () => {
    const server = await startLoopbackServer();
    onTestFinished(() => server.stop());
    const { found } = await findings(server.url.replace('127.0.0.1', '[::ffff:127.0.0.1]'));
    expect(found).toEqual(['fail profile.served', 'fail tls.certificate']);
  });

  const REFUSED = ['fail profile.served', 'fail tls.certificate'];
  test.skipIf(!present.openssl).each([
    ['a sound certificate', {}, [NO_DELIVERY]],
    ['a certificate about to expire', { days: 3 }, ['warn tls.certificate', NO_DELIVERY]],
    ['TLS 1.2 at best', { maxVersion: 'TLSv1.2' }, ['fail tls.version', NO_DELIVERY]],
    ['a certificate for another name', { name: 'DNS:other.example' }, REFUSED],
    ['a certificate that nobody vouches for', { isTrusted: false }, REFUSED],
  ])('HTTPS with %s', async (_what, options: any, expected) => {
    const { days = 90, name = 'IP:127.0.0.1', isTrusted = true, maxVersion } = options;
    const { dataDir } = await storageForTest();
    const [key, cert] = [join(dataDir, 'key.pem'), join(dataDir, 'cert.pem')];
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days ${days}`;
    const files = ['-addext', `subjectAltName=${name}`, '-keyout', key, '-out', cert];
    execFileSync(present.openssl, [...request.split(' '), ...files], { stdio: 'ignore' });
    const tls = { key: readFileSync(key), cert: readFileSync(cert), maxVersion };
    const faulty = await startFaultyShop({ ...SMALL_SHOP, tls });
    onTestFinished(() => faulty.stop());
    const { found } = await findings(faulty.url, [], { NODE_EXTRA_CA_CERTS: isTrusted ? cert : undefined });
    expect(found).toEqual(expected);
  });
});
