import { readLexiconFile, splitList } from './lexicon-file.ts';

const [OPENINGS, CLOSINGS] = ['opening', 'closing'].map((end) =>
  readLexiconFile('requests')
    .flatMap(({ section, text }) => (section === end ? splitList(text.replaceAll("'", "['’]?")) : []))
    .sort((a, b) => b.length - a.length)
    .join('|'),
);
const OPENING = new RegExp(`^(?:(?:${OPENINGS}),? +)+`, 'i');
const CLOSING = new RegExp(`(?: (?:${CLOSINGS})[,.?!]*)+$`, 'i');

/** What is asked for, without the asking: "eggs" in "do you have eggs, please?". */
export function withoutRequest(query: string): string {
  return query.replace(OPENING, '').replace(CLOSING, '');
}
