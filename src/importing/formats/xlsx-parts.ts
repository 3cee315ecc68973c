import { posix } from 'node:path';
import { SaxesParser } from 'saxes';
import { UserError } from '../../errors.ts';
import { limited } from './files.ts';
import { textOf } from './text.ts';
import type { Zip } from './zip.ts';

const MAX_SHARED_BYTES = 256 * 1024 ** 2;
const MAX_VALUE_CHARACTERS = 2_000_000;
const DATE_FORMAT_IDS = /^(1[4-7]|22|2[7-9]|3[0-6]|5[0-8])$/;
const TWO_DECIMALS_FORMAT_IDS = /^([2478]|39|4[034])$/;

export interface ElementHandlers {
  open?(name: string, attributes: Record<string, string>): void;
  close?(name: string, text: string): void;
}

/** Goes through the elements of one part, by their local names, and pauses after each chunk. */
export async function* walk(bytes: AsyncIterable<Uint8Array>, { open, close }: ElementHandlers): AsyncGenerator<void> {
  const parser = new SaxesParser();
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let [text, sinceLastTag] = ['', 0];
  const addText = (more: string): void => {
    text += more;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', (tag) => {
    [text, sinceLastTag] = ['', 0];
    open?.(local(tag.name), tag.attributes);
  });
  parser.on('closetag', (tag) => close?.(local(tag.name), text));
  parser.on('error', ({ message }) => {
    throw new UserError(`The workbook is damaged: ${message}`);
  });
  for await (const chunk of textOf(bytes)) {
    sinceLastTag += chunk.length;
    if (sinceLastTag > MAX_VALUE_CHARACTERS) throw new UserError('The workbook has a cell longer than 2 MB.');
    parser.write(chunk);
    yield;
  }
  parser.close();
}

async function readPart(zip: Zip, name: string | undefined, handlers: ElementHandlers): Promise<void> {
  if (name === undefined) return;
  const refusal = 'The workbook holds more than 256 MB of text, which is the limit. Save it as CSV.';
  for await (const _ of walk(limited(zip.read(name), MAX_SHARED_BYTES, refusal), handlers));
}

/** Collects the runs of one text, without its pronunciation guides. */
export class RichText {
  #text = '';
  #isGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.#isGuide = true;
  }

  close(name: string, text: string): void {
    if (name === 'rPh') this.#isGuide = false;
    else if (name === 't' && !this.#isGuide) this.#text += text;
  }

  take(): string {
    const text = this.#text.replace(/_x(?!0000)([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));
    this.#text = '';
    return text;
  }
}

/** What the sheets of a workbook share. */
export interface Workbook {
  /** The parts that hold the visible sheets, in order. */
  sheets: string[];
  strings: string[];
  /** The number format of each cell style. */
  formats: string[];
  /** Day zero of its dates, in milliseconds. */
  epoch: number;
}

export async function readWorkbook(zip: Zip): Promise<Workbook> {
  const workbook: Workbook = { sheets: [], strings: [], formats: [], epoch: Date.UTC(1899, 11, 30) };
  const parts = new Map<string | undefined, string>();
  await readPart(zip, 'xl/_rels/workbook.xml.rels', {
    open(_, { Id, Type = '', Target }) {
      const path = Target && posix.resolve('/xl', Target).slice(1);
      if (path) parts.set(Id, path).set(posix.basename(Type), path);
    },
  });
  await readPart(zip, 'xl/workbook.xml', {
    open(name, attributes) {
      if (/^(1|true)$/.test(attributes.date1904 ?? '')) workbook.epoch = Date.UTC(1904, 0, 1);
      const part = parts.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
      if (name === 'sheet' && part && !/hidden/i.test(attributes.state ?? '')) workbook.sheets.push(part);
    },
  });
  const text = new RichText();
  await readPart(zip, parts.get('sharedStrings'), {
    open: (name) => text.open(name),
    close: (name, content) => (name === 'si' ? workbook.strings.push(text.take()) : text.close(name, content)),
  });
  const codes = new Map<string, string>();
  let isInCellStyles = false;
  await readPart(zip, parts.get('styles'), {
    open(name, { numFmtId = '', formatCode = '' }) {
      if (name === 'cellXfs') isInCellStyles = true;
      else if (name === 'numFmt') codes.set(numFmtId, formatCode);
      else if (name === 'xf' && isInCellStyles) workbook.formats.push(codes.get(numFmtId) ?? builtInFormat(numFmtId));
    },
    close(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return workbook;
}

function builtInFormat(id: string): string {
  if (DATE_FORMAT_IDS.test(id)) return 'yyyy-mm-dd';
  return TWO_DECIMALS_FORMAT_IDS.test(id) ? '0.00' : id === '9' || id === '10' ? '0%' : '';
}
