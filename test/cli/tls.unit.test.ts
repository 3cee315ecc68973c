import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { describe, expect, test } from 'vitest';
import { GARLIC_CART } from '../support/demo.ts';
import { present } from '../support/presence.ts';
import { run, runCli } from '../support/processes.ts';
import { sendRaw } from '../support/raw-http.ts';
import { shopForTest, storageForTest } from '../support/shop.ts';

describe.skipIf(!present.openssl)('with a certificate and a key', () => {
  test('the shop speaks TLS 1.3 and nothing older', async () => {
    const storage = await storageForTest();
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(storage.dataDir, name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=shop -addext subjectAltName=IP:127.0.0.1';
    await run(present.openssl, [...request.split(' '), '-out', cert, '-keyout', key]);
    expect((await storage.cli(['serve', '--demo', '--tls-cert', cert])).stderr).toContain('--tls-key');

    const { url } = await storage.serve(['--demo', '--tls-cert', cert, '--tls-key', key]);
    const { stdout } = await runCli(['shop', url, 'garlic'], { env: { NODE_EXTRA_CA_CERTS: cert } });
    expect(stdout).toContain('Open the cart: https://127.0.0.1');
    const port = Number(new URL(url).port);
    const old = connect({ host: '127.0.0.1', port, ca: readFileSync(cert), maxVersion: 'TLSv1.2' });
    await expect(once(old, 'secureConnect')).rejects.toThrow(/protocol version/);
  });
});

test('behind a proxy the shop needs its public URL, and builds links from that alone', async () => {
  const create = ({ url, server }) =>
    sendRaw(`${url}/carts`, {
      headers: {
        host: 'inner:8080',
        'x-forwarded-host': 'other.example',
        'ucp-agent': `profile="${server.url}/.well-known/ucp-agent"`,
      },
      body: GARLIC_CART,
    });
  const refused = await create(await shopForTest());
  expect([refused.status, refused.json.content]).toEqual([403, expect.stringContaining('UCP_GROCER_PUBLIC_URL')]);
  const { json } = await create(await shopForTest({ deployment: { publicUrl: 'https://shop.example.com/' } }));
  expect(json.continue_url).toMatch(/^https:\/\/shop\.example\.com\/cart\//);
});
