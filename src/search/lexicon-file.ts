import { readFileSync } from 'node:fs';

export interface LexiconLine {
  /** What stands between the brackets of the last section header. */
  section: string;
  indent: number;
  text: string;
}

/** The lines of a file in `assets/lexicon`, without comments and section headers. */
export function readLexiconFile(name: string): LexiconLine[] {
  const content = readFileSync(new URL(`../../assets/lexicon/${name}.txt`, import.meta.url), 'utf8');
  const lines: LexiconLine[] = [];
  let section = '';
  for (const line of content.split('\n')) {
    const text = line.trim();
    if (text.startsWith('[')) section = text.slice(1, -1);
    else if (text && !text.startsWith('#')) lines.push({ section, indent: line.search(/\S/), text });
  }
  return lines;
}

export function splitList(text: string | undefined, separator: string | RegExp = ','): string[] {
  return (text ?? '')
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}
