import { findMeasures } from '../catalog/measure.ts';
import { type Phrase, readPhrases } from './phrases.ts';
import { readWords } from './words.ts';

const LONGEST_TITLE = 300;

export function withoutMeasures(text: string, measures = findMeasures(text)): string {
  return measures.reduceRight((rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end)}`, text);
}

export function readTitle(title: string): Phrase[] {
  return readPhrases(readWords(withoutMeasures(title.slice(0, LONGEST_TITLE))));
}
