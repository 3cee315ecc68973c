import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/presence.ts';

/** Code may run code of its own folder, and of later rows. Only types may come from anywhere. */
const LAYERS = [
  'cli index.ts',
  'app.ts demo.ts',
  'jobs.ts',
  'console',
  'admin pages',
  'doctor',
  'mcp rest oauth agent',
  'http',
  'monitoring activity backup',
  'protocol',
  'checkout staff privacy',
  'orders',
  'cart browsing payments importing accounts webhooks',
  'shop signatures outbox images',
  'search',
  'pricing',
  'claims',
  'catalog locations identity',
  'settings protocol/errors.ts',
  'storage deployment.ts paging.ts',
  'outbound.ts validation.ts',
  'ahead.ts errors.ts json-members.ts log.ts messages.ts money.ts secrets.ts time.ts ucp.ts version.ts',
].map((row) => row.split(' '));

/** Libraries that only these parts may know of, types included. */
const CONFINED = {
  fastify: 'app.ts http mcp rest oauth admin pages console',
  'better-sqlite3': 'storage search',
  pg: 'storage',
  commander: 'cli',
};

const SOURCE = join(ROOT, 'src');
const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.replaceAll(sep, '/'));

const imports = files.flatMap((file) =>
  Array.from(
    readFileSync(join(SOURCE, file), 'utf8').matchAll(
      /^(?:import|export) (type )?(?:[\w\s{},*]+ from )?'([^']+)'|\bimport\('([^']+)'\)/gm,
    ),
    ([, type, named, loaded]) => ({ file, isType: Boolean(type), target: named ?? loaded }),
  ),
);

const partOf = (file) => (LAYERS.flat().includes(file) ? file : file.split('/')[0]);
const layerOf = (file) => LAYERS.findIndex((row) => row.includes(partOf(file)));
const packageOf = (target) => /^(@[^/]+\/)?[^/]+/.exec(target)[0];
const describeAll = (list) => list.map(({ file, target }) => `${file} imports ${target}`);

test('the layers name every part of the source, and nothing else', () => {
  expect([...new Set(files.map(partOf))].sort()).toEqual(LAYERS.flat().sort());
});

test('calls go downwards', () => {
  const calls = imports
    .filter(({ isType, target }) => !isType && target.startsWith('.'))
    .map(({ file, target }) => ({ file, target: posix.join(file, '..', target) }));
  expect(describeAll(calls)).toContain('cli/serve.ts imports app.ts');
  const upwards = calls.filter(
    ({ file, target }) => partOf(file) !== partOf(target) && layerOf(target) <= layerOf(file),
  );
  expect(describeAll(upwards)).toEqual([]);
});

test.each(Object.entries(CONFINED))('%s is known only to %s', (library, parts) => {
  const strays = imports.filter(({ file, target }) => target === library && !parts.split(' ').includes(partOf(file)));
  expect(describeAll(strays)).toEqual([]);
});

test('every library that the source runs is installed with the package', () => {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const missing = imports.filter(
    ({ isType, target }) => !isType && !/^(\.|node:)/.test(target) && !(packageOf(target) in dependencies),
  );
  expect(describeAll(missing)).toEqual([]);
});
