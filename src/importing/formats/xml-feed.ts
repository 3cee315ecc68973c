import { SaxesParser, type SaxesTagNS } from 'saxes';
import { UserError } from '../../errors.ts';
import { MAX_COLUMNS, Records, type Row, type Table, TOO_MANY_COLUMNS } from './table.ts';

const GOOGLE = 'http://base.google.com/ns/1.0';
const PLAIN = /^$|w3\.org\/2005\/Atom|purl\.org\/(rss|atom)/;
const ATOM_NAMES: Record<string, string> = { summary: 'description', content: 'description' };
/** Of other elements that come twice, the first counts. */
const LISTS = new Set(['additional_image_link', 'consumer_notice']);
const MAX_ITEM_CHARACTERS = 2_000_000;
const MAX_DEPTH = 100;

/** Reads RSS and Atom: an item is a row, and each of its elements a column. */
export function readXmlFeed(text: AsyncIterable<string>): Table {
  const feed = new FeedReader();
  const table: Table = { header: feed.records.header, batches: batches() };

  async function* batches(): AsyncGenerator<Row[]> {
    let sinceLastRow = 0;
    for await (const chunk of text) {
      feed.write(chunk);
      sinceLastRow = feed.rows.length > 0 ? 0 : sinceLastRow + chunk.length;
      if (sinceLastRow > MAX_ITEM_CHARACTERS) throw new UserError('The XML has no complete item within 2 MB.');
      yield feed.rows.splice(0);
    }
    if (feed.records.header.length === 0) throw new UserError('The XML has no complete <item> or <entry>.');
    if (feed.depth > 0) table.truncation ??= 'The file is cut short: its XML stops before the closing tags.';
  }
  return table;
}

class FeedReader {
  readonly records = new Records();
  readonly rows: Row[] = [];
  depth = 0;
  readonly #parser = new SaxesParser({ xmlns: true, additionalNamespaces: { g: GOOGLE } });
  #item: { row: Row; depth: number; fromGoogle: Set<number> } | undefined;
  #text = '';
  /** Templates often leave blank lines above the XML declaration, where XML allows none. */
  #linesSkipped: number | undefined;

  constructor() {
    const addText = (text: string): void => {
      if (this.#item) this.#text += text;
    };
    this.#parser.on('text', addText);
    this.#parser.on('cdata', addText);
    this.#parser.on('opentag', (tag) => this.#open(tag));
    this.#parser.on('closetag', (tag) => this.#close(tag));
    this.#parser.on('error', ({ message }) => {
      throw new UserError(`The XML is not well-formed on line ${this.#line}: ${message.replace(/^\d+:\d+: /, '')}`);
    });
  }

  get #line(): number {
    return this.#parser.line + (this.#linesSkipped ?? 0);
  }

  write(chunk: string): void {
    const text = this.#linesSkipped === undefined ? chunk.trimStart() : chunk;
    this.#linesSkipped ??= chunk.slice(0, chunk.length - text.length).split('\n').length - 1;
    this.#parser.write(text);
  }

  #open(tag: SaxesTagNS): void {
    if (++this.depth > MAX_DEPTH) throw new UserError(`The XML is nested more than ${MAX_DEPTH} levels deep.`);
    if (this.#item) {
      if (this.depth === this.#item.depth + 1) this.#text = '';
    } else if (tag.local === 'item' || tag.local === 'entry') {
      this.#item = { row: { line: this.#line, cells: [] }, depth: this.depth, fromGoogle: new Set() };
    }
  }

  #close(tag: SaxesTagNS): void {
    const item = this.#item;
    const level = this.depth-- - (item?.depth ?? Infinity);
    if (!item) return;
    if (level === 0) {
      this.rows.push(item.row);
      this.#item = undefined;
    } else if (level === 1) this.#setCell(tag, item.row.cells, item.fromGoogle);
    else if (tag.local === 'notice_type') this.#text = `${this.#text.trim()}:`;
    else if (/^(p|br|div|li)$/.test(tag.local)) this.#text += '\n';
  }

  #setCell(tag: SaxesTagNS, cells: Row['cells'], fromGoogle: Set<number>): void {
    const isGoogle = tag.uri.includes('base.google.com/ns/');
    const { href, rel } = tag.attributes;
    if (href && (rel?.value ?? 'alternate') !== 'alternate') return;
    const isPlain = !isGoogle && PLAIN.test(tag.uri);
    const name = isGoogle ? tag.local : isPlain ? (ATOM_NAMES[tag.local] ?? tag.local) : `${tag.prefix}:${tag.local}`;
    const place = this.records.placeOf(name);
    if (place >= MAX_COLUMNS) throw new UserError(TOO_MANY_COLUMNS);
    const value = href?.value ?? this.#text.trim();
    if (!cells[place] || (isGoogle && value && !fromGoogle.has(place))) cells[place] = value;
    else if (value && LISTS.has(name)) cells[place] += `,${value}`;
    if (isGoogle) fromGoogle.add(place);
  }
}
