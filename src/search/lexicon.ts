import { readLexiconFile, splitList } from './lexicon-file.ts';
import { stemsOf } from './words.ts';

export type Role =
  'food' | 'plain' | 'filler' | 'method' | 'prep' | 'part' | 'cut' | 'process' | 'style' | 'variety' | 'claim' | 'diet';

/** A food, or a word that qualifies one. Goods that are not edible count as foods of a kind of their own. */
export class Entry {
  /** The stems of its first name. */
  readonly key: string;
  /** The index term of products that are this thing, as against those that mention it. */
  readonly headKey: string;
  readonly role: Role;
  /** The stems of all of its names. */
  readonly stems = new Set<string>();
  readonly names: string[][] = [];
  /** For a food, its section; for a modifier, its group of rivals. */
  kind = '';
  /** Itself, its parent, and so on. */
  lineage: Entry[] = [this];
  /** Its marks, as `produce.txt` describes them. */
  marks = '';
  /** Keys of general words that add nothing after this food. */
  generalWords: string[] = [];
  /** Keys of the modifiers that hold wherever this one does. */
  implies: string[] = [];

  constructor(key: string, role: Role) {
    this.key = key;
    this.headKey = `=${key}`;
    this.role = role;
  }

  isSortOf(other: Entry): boolean {
    return this.lineage.includes(other);
  }
}

export interface Name {
  stems: string[];
  senses: Entry[];
}

/** Names are stored from their last word backwards, since English puts the noun last. */
export interface NameNode {
  name?: Name;
  before?: Map<string, NameNode>;
}

const FOOD_FILES = ['pantry', 'produce', 'fresh', 'prepared', 'nonfood'];

function keyOf(name: string): string {
  return stemsOf(name).join(' ');
}

class Lexicon {
  readonly root: NameNode = {};
  /** Every word of every lexicon file. */
  readonly stems = new Set<string>();
  /** Two words that are also written as one, such as "almondmilk". */
  readonly joined = new Map<string, string[]>();
  readonly #names = new Map<string, Name>();
  /** Names of foods, by any two of their words. */
  readonly #byPair = new Map<string, Map<string, Name[]>>();

  constructor() {
    this.#readModifiers();
    for (const file of FOOD_FILES) this.#readFoods(file);
    for (const name of this.#names.values()) this.#link(name);
    for (const { text } of ['units', 'shopping'].flatMap(readLexiconFile)) {
      for (const stem of stemsOf(text)) this.stems.add(stem);
    }
  }

  entry(key: string): Entry | undefined {
    return this.#names.get(key)?.senses[0];
  }

  namesWith(stem: string): Map<string, Name[]> | undefined {
    return this.#byPair.get(stem);
  }

  #add(names: string[], role: Role): Entry {
    const entry = new Entry(keyOf(names[0] as string), role);
    for (const stems of names.map(stemsOf)) {
      const key = stems.join(' ');
      const name = this.#names.get(key) ?? { stems, senses: [] };
      this.#names.set(key, name);
      if (!name.senses.includes(entry)) name.senses.push(entry);
      entry.names.push(stems);
      for (const stem of stems) {
        entry.stems.add(stem);
        this.stems.add(stem);
      }
    }
    return entry;
  }

  #readModifiers(): void {
    for (const { section, text } of readLexiconFile('modifiers')) {
      const [role, group = ''] = section.split(' ');
      for (const part of splitList(text, ';')) {
        const [names, implied] = part.split('>');
        const entry = this.#add(splitList(names), role as Role);
        entry.kind = group;
        entry.implies = splitList(implied).map(keyOf);
      }
    }
  }

  #readFoods(file: string): void {
    const lastAtDepth: Entry[] = [];
    for (const { section, indent, text } of readLexiconFile(file)) {
      const [kind = '', generalWords] = section.split(':');
      for (const part of splitList(text, ';')) {
        const [names = '', parentName] = part.split('<');
        const entry = this.#add(splitList(names), 'food');
        const parent = parentName ? this.entry(keyOf(parentName)) : lastAtDepth[indent / 2 - 1];
        entry.kind = kind;
        entry.marks = /^[*!~%+]*/.exec(names)?.[0] ?? '';
        entry.lineage.push(...(parent?.lineage ?? []));
        entry.generalWords = splitList(generalWords).map(keyOf);
        lastAtDepth[indent / 2] = entry;
      }
    }
  }

  #link(name: Name): void {
    const { stems, senses } = name;
    // Where a word is both, the food is meant.
    if (senses.some((sense) => sense.role === 'food')) name.senses = senses.filter((sense) => sense.role === 'food');
    let node = this.root;
    for (const stem of stems.toReversed()) {
      node.before ??= new Map();
      const next = node.before.get(stem) ?? {};
      node.before.set(stem, next);
      node = next;
    }
    node.name = name;
    if (stems.length === 2 && !this.stems.has(stems.join(''))) this.joined.set(stems.join(''), stems);
    if (name.senses[0]?.role !== 'food') return;
    for (const stem of stems) {
      const other = stems.find((candidate) => candidate !== stem);
      if (other === undefined) continue;
      const pairs = this.#byPair.get(stem) ?? new Map<string, Name[]>();
      this.#byPair.set(stem, pairs.set(other, [...(pairs.get(other) ?? []), name]));
    }
  }
}

export const lexicon = new Lexicon();
