import { getEncoding } from 'encoding-sniffer/sniffer';
import { UserError } from '../../errors.ts';
import type { Bytes } from './files.ts';

/** `encoding` is for files that do not state their own, with a byte-order mark or an XML declaration. */
export async function* textOf(bytes: Bytes, encoding = 'utf-8'): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let line = 1;
  const decode = (chunk?: Uint8Array): string | undefined => {
    try {
      return decoder?.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const [before = ''] = new TextDecoder(decoder?.encoding).decode(chunk).split(/(?<!^\uFFFD*)\uFFFD/, 1);
      throw new UserError(
        `Line ${line + countLineBreaks(before)} is not ${decoder?.encoding.toUpperCase()} text. If Excel or a Windows ` +
          'till wrote the file, choose the encoding windows-1252 (--encoding windows-1252), or save it as "CSV UTF-8".',
      );
    }
  };
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(getEncoding(chunk, { defaultEncoding: encoding }), { fatal: true });
    const text = decode(chunk) as string;
    if (text.includes('\0')) {
      throw new UserError('The file is not text, XLSX, gzip or zip, or is damaged: it holds NUL characters.');
    }
    line += countLineBreaks(text);
    yield text;
  }
  decode();
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let place = text.indexOf('\n'); place >= 0; place = text.indexOf('\n', place + 1)) count++;
  return count;
}
