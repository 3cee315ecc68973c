import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { readPartsByName } from '../catalog/draft.ts';
import { PRODUCTS_PART } from '../catalog/generations.ts';
import { readItems } from '../catalog/parts.ts';
import { UserError } from '../errors.ts';
import {
  IMAGE_FILE,
  type ImageChange,
  imageName,
  imageNamesOf,
  MAX_IMAGE_BYTES,
  saveImage,
  TOO_LARGE,
} from '../images/stored.ts';
import type { Database } from '../storage/database.ts';

export interface ImageReport extends Record<ImageChange, number> {
  problems: { file: string; cause: string }[];
  /** Stored, but no product shows them as yet. */
  unused: string[];
}

/** Stores the pictures in a folder and below it. Each stands by itself, so this only ever adds and replaces. */
export async function importImages(database: Database, folder: string, dryRun?: boolean): Promise<ImageReport> {
  const all = await readdir(folder, { recursive: true });
  const files = all.filter((file) => IMAGE_FILE.test(file) && !basename(file).startsWith('.')).sort();
  if (files.length === 0) throw new UserError(`${folder} holds no PNG, JPEG, WebP, GIF or AVIF file.`);
  const report: ImageReport = { added: 0, changed: 0, unchanged: 0, problems: [], unused: [] };
  const wanted = await namesInUse(database);
  const taken = new Map<string, string>();
  for (const file of files) {
    const [name, path] = [imageName(basename(file)), join(folder, file)];
    try {
      if (taken.has(name)) throw new UserError(`It has the same name as ${taken.get(name)}.`);
      if ((await stat(path)).size > MAX_IMAGE_BYTES) throw new UserError(TOO_LARGE);
      report[await saveImage(database, basename(file), await readFile(path), dryRun)]++;
      taken.set(name, file);
      if (!wanted.has(name)) report.unused.push(file);
    } catch (error) {
      if (!(error instanceof UserError || Object.hasOwn(error as object, 'syscall'))) throw error;
      report.problems.push({ file, cause: (error as Error).message });
    }
  }
  return report;
}

async function namesInUse({ read }: Database): Promise<Set<string>> {
  const items = await readItems(read, (await readPartsByName(read)).get(PRODUCTS_PART));
  const linked = (path: string): string[] => (path.startsWith('/') ? [imageName(percentDecoded(basename(path)))] : []);
  return new Set([...items.values()].flatMap((item) => item.images?.flatMap(linked) ?? imageNamesOf(item)));
}
