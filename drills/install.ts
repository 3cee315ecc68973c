import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../test/support/presence.ts';
import { run as runProgram, startProcess } from '../test/support/processes.ts';
import { type DrillOptions, report } from './support/drill.ts';

export async function run({ full }: DrillOptions): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'ucp-grocer-install-'));
  try {
    await succeed(ROOT, 'npm', 'pack', '--pack-destination', folder);
    await tryOut(join(folder, readdirSync(folder)[0] as string), join(folder, 'packed'));
    report('From npm pack: the demo serves its pages and a cart, and the example compiles and runs.');
    if (!full) return;
    const commit = (await succeed(ROOT, 'git', 'rev-parse', 'HEAD')).trim();
    await succeed(folder, 'git', 'clone', '--bare', ROOT, 'repository');
    await tryOut(`git+${pathToFileURL(join(folder, 'repository'))}#${commit}`, join(folder, 'cloned'));
    report('From a git URL: the same.');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function succeed(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runProgram(program, args, { cwd });
  assert.equal(code, 0, `${program} ${args.join(' ')} failed: ${stdout}${stderr}`);
  return stdout;
}

async function tryOut(source: string, project: string): Promise<void> {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await succeed(project, 'npm', 'install', '--no-audit', '--no-fund', source, '@types/node@20');

  const command = join(project, 'node_modules/.bin/ucp-grocer');
  await whileServing(project, [command, 'serve', '--demo', '--port', '0'], async (url) => {
    const { cart } = JSON.parse(await succeed(project, command, 'shop', url, 'whole milk', '2 bananas', '--json'));
    assert.equal(cart.line_items.length, 2);
    for (const page of [url, cart.continue_url, `${url}/account`, `${url}/admin`]) await loadWithAssets(page);
  });

  cpSync(join(ROOT, 'examples/embed.ts'), join(project, 'embed.ts'));
  const compiler = join(ROOT, 'node_modules/.bin/tsc');
  await succeed(project, compiler, '--strict', '--module', 'nodenext', '--types', 'node', 'embed.ts');
  await whileServing(project, ['embed.js'], async (url) => {
    assert.match(await succeed(project, command, 'shop', url, 'whole milk'), /Milk/);
  });
}

async function whileServing(cwd: string, args: string[], work: (url: string) => Promise<void>): Promise<void> {
  const server = await startProcess(args, { cwd, env: { PORT: '0' } });
  await work(server.url).finally(() => server.stop());
  assert.equal(server.child.exitCode, 0, server.log());
}

/** Loads a page and its own styles, scripts, fonts and pictures. */
async function loadWithAssets(url: string): Promise<void> {
  const response = await fetch(url);
  assert.equal(response.status, 200, url);
  const text = await response.text();
  if (!/html|css/.test(response.headers.get('content-type') ?? '')) return;
  for (const [, path] of text.matchAll(/(?:<link [^>]*href="|src="|url\(["']?)([^"')]+)/g)) {
    const asset = new URL(path as string, response.url);
    if (asset.origin === new URL(url).origin) await loadWithAssets(asset.href);
  }
}
