import { expect, onTestFinished, test, vi } from 'vitest';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { csv, grocer, PRODUCTS } from './support.ts';

async function host(routes) {
  const server = await startLoopbackServer(routes);
  onTestFinished(() => server.stop());
  return server;
}

const text = (body) => (_, response) => response.end(body);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

async function settled(admin, count = 1) {
  return eventually(async () => {
    const { feeds } = (await admin('GET', '/feeds')).body;
    expect(feeds.filter((feed) => feed.last_run_at && !feed.running)).toHaveLength(count);
    return feeds;
  });
}

test('feeds are fetched by one node, products first, and an unchanged file is not imported again', async () => {
  const { shop, admin, prices, secondNode } = await grocer();
  await secondNode();
  const source = await host({ '/p': text(PRODUCTS), '/i': text('id,price\nmilk,3.00\n') });
  const feeds = {
    stock: { kind: 'inventory', url: `${source.url}/i`, store: 'A' },
    range: { kind: 'products', url: `${source.url}/p` },
  };
  await shop.configure({ feeds });
  await settled(admin, 2);
  await shop.refresh();
  expect(await prices()).toEqual({ milk: 300 });
  expect(source.requests.map(({ url }) => url)).toEqual(['/p', '/i']);

  await shop.database.write((tx) =>
    tx
      .updateTable('feed_runs')
      .set({ started_at: Date.now() - 3_700_000 })
      .execute(),
  );
  await eventually(() => expect(source.requests).toHaveLength(4));
  await settled(admin, 2);
  expect((await admin('GET', '/imports')).body.imports.map(({ source }) => source)).toEqual(['stock', 'range']);

  expect((await admin('POST', '/feeds/range/run')).status).toBe(202);
  await eventually(async () => expect((await admin('GET', '/imports')).body.imports).toHaveLength(3));
});

test("a feed's implausible file waits, and can be confirmed", async () => {
  const { shop, admin, prices } = await grocer({ products: csv('id,title,price', 100, (n) => `p${n},Item,2`) });
  const source = await host({ '/p': text(PRODUCTS) });
  await shop.configure({ feeds: { range: { kind: 'products', url: `${source.url}/p` } } });
  const [feed] = await settled(admin);
  const { status, upload_id } = (await admin('GET', `/imports/${feed.import_id}`)).body;
  expect([status, Object.keys(await prices()).length]).toEqual(['needs_confirmation', 100]);
  await admin('POST', `/uploads/${upload_id}/import`, { kind: 'products', confirm: true });
  expect(Object.keys(await prices())).toEqual(['milk', 'eggs', 'rice']);
});

test('a feed that fails says why, and changes nothing', async () => {
  const { shop, admin, prices } = await grocer({ products: PRODUCTS });
  const source = await host({
    '/cut': (_, response) =>
      response
        .writeHead(200, { 'content-length': 999 })
        .write('id,title,price\nmilk,Milk,1\n', () => response.destroy()),
    '/loop': (_, response) => response.writeHead(302, { location: '/loop' }).end(),
  });
  const feed = (path, more = {}) => ({ kind: 'products', url: source.url + path, ...more });
  await shop.configure({
    feeds: {
      a: feed('/gone?key=secret'),
      b: feed('/cut'),
      c: feed('/loop'),
      d: feed('/p', { authorization_from: 'UCP_GROCER_FEED_UNSET' }),
    },
  });
  const errors = (await settled(admin, 4)).map(({ error }) => error);
  expect(errors).toEqual(
    [/status 404/, /cut short/, /redirects too often/, /not set/].map((cause) => expect.stringMatching(cause)),
  );
  expect(errors.join()).not.toContain('secret');
  expect(Object.keys(await prices())).toHaveLength(3);
  await expect(
    shop.configure({ feeds: { a: feed('/p', { authorization_from: 'UCP_GROCER_DATABASE_URL' }) } }),
  ).rejects.toThrow(/authorization_from/);
});

test('the command follows a redirect, and keeps the password from the other host', async () => {
  const { shop } = await grocer();
  const other = await host({ '/file': text(PRODUCTS) });
  const first = await host({
    '/feed': (_, response) => response.writeHead(302, { location: `${other.url}/file` }).end(),
  });
  const { stdout } = await shop.storage.cli([
    'import',
    'products',
    `${first.url.replace('//', '//shop:p%40ss@')}/feed`,
  ]);
  expect(stdout).toContain('3 added');
  expect([first, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
    `Basic ${btoa('shop:p@ss')}`,
    undefined,
  ]);
});
