import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UserError } from '../../errors.ts';
import { some } from '../report.ts';
import { readDelimited } from './delimited.ts';
import { chunksOf, type OpenFiles } from './files.ts';
import { peek, type ReadOptions, type Table } from './table.ts';
import { textOf } from './text.ts';
import { readXlsx } from './xlsx.ts';
import { readXmlFeed } from './xml-feed.ts';
import { Zip } from './zip.ts';

const MAX_WRAPPINGS = 3;
const SAVE_AS = 'Save it as XLSX or CSV.';

const REFUSED: [start: RegExp, refusal: string][] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, `The file is an old Excel workbook (.xls), or one with a password. ${SAVE_AS}`],
  [/^PK.*mimetypeapplication\/vnd\.oasis/s, `The file is an OpenDocument spreadsheet. ${SAVE_AS}`],
  [/^%PDF/, `The file is a PDF. ${SAVE_AS}`],
  [/^\s*(\{\s*"|\[\s*\{)/, `The file is JSON, which is not a feed format. ${SAVE_AS}`],
  [/^\s*<(!doctype html|html|table)/i, 'The file is a web page, perhaps an error or sign-in page, and not a feed.'],
];

/** Tells a file's format by its content, since names and media types are often wrong. */
export async function openTable(file: FileHandle, files: OpenFiles, options: ReadOptions, depth = 0): Promise<Table> {
  if (depth > MAX_WRAPPINGS) throw new UserError('The file is archives within archives. Unpack it first.');
  const start = (await file.read(Buffer.alloc(128), 0, 128, 0)).buffer.toString('latin1');
  const refused = REFUSED.find(([pattern]) => pattern.test(start));
  if (refused) throw new UserError(refused[1]);

  if (start.startsWith('\x1f\x8b')) {
    let truncation: string | undefined;
    const unpacked = gunzip(file, () => {
      truncation = 'The file is cut short: its gzip data stops before the end.';
    });
    const table = await openTable(await files.copy(unpacked), files, options, depth + 1);
    table.truncation ??= truncation;
    return table;
  }
  if (start.startsWith('PK\x03\x04')) {
    const zip = await Zip.open(file);
    if (zip.has('xl/workbook.xml')) return readXlsx(zip, options);
    return openTable(await files.copy(zip.read(onlyFileIn(zip))), files, options, depth + 1);
  }
  const { head, all } = await peek(textOf(chunksOf(file), options.encoding), (some) => some.length > 0);
  const text = head.join('');
  return /^\s*</.test(text) ? readXmlFeed(all) : readDelimited(all, text, options);
}

async function* gunzip(file: FileHandle, onCutShort: () => void): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(chunksOf(file), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  } catch (error) {
    if ((error as { code?: string }).code === 'Z_BUF_ERROR') return onCutShort();
    throw new UserError(`The gzip file is damaged: ${(error as Error).message}.`);
  }
}

function onlyFileIn(zip: Zip): string {
  // Folders, and what macOS and people put beside the file.
  const names = zip.names.filter((name) => !/\/$|^__MACOSX\/|(^|\/)(\.[^/]*|readme[^/]*|thumbs\.db)$/i.test(name));
  if (names.length === 1) return names[0] as string;
  throw new UserError(`A zip must hold one file, and this one holds ${some(names, 5) || 'none'}.`);
}
