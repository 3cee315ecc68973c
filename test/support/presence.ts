import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The official schemas, the guides and the evaluation data are not ours to ship, so they are kept beside the project. */
export const SHARED = resolve(ROOT, process.env.UCP_GROCER_SHARED ?? '../shared');

export function findProgram(names: string[], moreFolders: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...moreFolders];
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
}

function ifThere(path: string): string | undefined {
  return existsSync(path) ? path : undefined;
}

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const debianFolders = ifThere(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
const initdb = findProgram(
  ['initdb'],
  debianFolders.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
);

/** The outside judges need Node 22 or later, whichever Node runs the shop. */
export const JUDGES_NODE =
  process.env.UCP_GROCER_JUDGES_NODE ??
  (Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : undefined);

/** Where each optional part of the suite finds what it needs; nothing where that is missing. */
export const present = {
  postgres: initdb && dirname(initdb),
  browser: process.env.CHROMIUM ?? findProgram(['chromium', 'chromium-browser', 'google-chrome']),
  schemas: ifThere(join(SHARED, 'ucp/2026-08-25/schemas')),
  guides: ifThere(join(SHARED, 'guides')),
  data: ifThere(join(SHARED, 'data')),
  openssl: findProgram(['openssl']),
  judges: JUDGES_NODE && ifThere(join(ROOT, '.ci/judges/node_modules')),
};
