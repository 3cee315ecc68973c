import { FLAVOURS, MADE, NOT_GROCERIES } from './kinds.ts';
import { type Entry, lexicon } from './lexicon.ts';
import type { Phrase } from './phrases.ts';

/** What a title or a query is: "soup" in "chicken noodle soup". */
export interface Head {
  entry: Entry;
  /** Where it stands among the phrases. */
  at: number;
  /** Other things that it also is: a "garlic sea salt" is a sea salt and a garlic salt. */
  also: Entry[];
}

export interface HeadHints {
  /** How out of place a kind of food would be. Given for titles, and not for queries. */
  misfit?: (kind: string) => number;
  /** Phrases that are part of the brand. */
  isBrand?: (phrase: Phrase) => boolean;
}

/** A food before one of these is a flavour. */
const FLAVOUR_MARKERS = new Set(['flavored', 'scented', 'infused', 'filled', 'covered', 'style']);

function mayBeHead(phrase: Phrase, next: Phrase | undefined): boolean {
  if (phrase.entry?.role !== 'food') return false;
  if (phrase.after) return phrase.after === 'for' && phrase.entry.kind === 'pet';
  return !(next && FLAVOUR_MARKERS.has(next.key) && next.first.clause === phrase.last.clause);
}

function kindWeight(kind: string): number {
  if (kind === 'pet' || kind === 'baby') return 4;
  if (MADE.has(kind) || NOT_GROCERIES.has(kind) || kind === 'condiment') return 2;
  return FLAVOURS.has(kind) ? 0 : 1;
}

/** The last food of the first clause, unless its kind or the aisle speaks for another: "Yogurt Strawberry". */
function likeliest(phrases: Phrase[], { misfit, isBrand }: HeadHints): Head | undefined {
  const places: number[] = [];
  phrases.forEach((phrase, at) => {
    if (mayBeHead(phrase, phrases[at + 1]) && !isBrand?.(phrase)) places.push(at);
  });
  const firstClause = phrases[places[0] ?? 0]?.first.clause;
  let best: Head | undefined;
  let bestScore = -Infinity;
  places.forEach((at, index) => {
    const { first, last, entry: meant, senses } = phrases[at] as Phrase;
    const endsClause = phrases[places[index + 1] ?? -1]?.first.clause !== first.clause;
    // Titles often put the flavour last, in the singular.
    const mayBeFlavour = misfit && !last.isPlural && FLAVOURS.has((meant as Entry).kind);
    const position = !endsClause ? index / 100 : first.clause === firstClause && !mayBeFlavour ? 3 : 1.5;
    for (const entry of misfit ? senses : [meant as Entry]) {
      const score = position + kindWeight((meant as Entry).kind) - (misfit?.(entry.kind) ?? 0) / 3;
      if (score > bestScore) [best, bestScore] = [{ entry, at, also: [] }, score];
    }
  });
  return best;
}

/** "Cheddar" says more than "cheese", and "pesto" more than "sauce". */
function narrow(head: Head, phrases: Phrase[]): void {
  const general = head.entry;
  phrases.forEach(({ senses, after }, at) => {
    if (after || at === head.at) return;
    const entry = senses.find(
      (sense) => sense.isSortOf(head.entry) || (at === head.at - 1 && sense.generalWords.includes(general.key)),
    );
    if (entry && entry !== head.entry) Object.assign(head, { entry, at });
    else if (senses[0]?.isSortOf(general) && senses[0] !== general) head.also.push(senses[0]);
  });
}

/** A diet has one name however it is put: "no dairy" is "dairy free". */
function nameOf({ entry, stems }: Phrase): string[] {
  return (entry?.role === 'diet' && entry.names[0]) || stems;
}

/** Finds longer names whose words stand apart or out of order: "Vinegar, Red Wine", "Sesame Cold Pressed Oil". */
function gather(head: Head, phrases: Phrase[], isBrand: HeadHints['isBrand']): void {
  const own = phrases[head.at] as Phrase;
  const noun = own.stems.at(-1) as string;
  const pairs = lexicon.namesWith(noun);
  if (!pairs) return;
  const near = phrases.filter((phrase) => phrase === own || !(phrase.after || isBrand?.(phrase)));
  let longest = own.stems.length;
  for (const stem of near.flatMap(nameOf)) {
    for (const { stems, senses } of pairs.get(stem) ?? []) {
      const used = near.filter((phrase) => nameOf(phrase).every((part) => stems.includes(part)));
      const sourceOf = (part: string): Phrase | undefined =>
        used.find((phrase) => nameOf(phrase).includes(part)) ?? (own.stems.includes(part) ? own : undefined);
      if (!stems.every(sourceOf)) continue;
      // "Milk chocolate" is not "chocolate milk", but "Powder - Chilli" is chilli powder.
      const ending = sourceOf(stems.at(-1) as string) as Phrase;
      if (ending !== own && ending.entry?.role === 'food' && ending.first.clause === own.first.clause) continue;
      const entry = senses[0] as Entry;
      if (used.includes(own) && stems.length > longest) {
        if (longest > own.stems.length) head.also.push(head.entry);
        [head.entry, longest] = [entry, stems.length];
      } else if (
        !head.entry.isSortOf(entry) &&
        entry.lineage.at(-1) === head.entry.lineage.at(-1) &&
        stems.length >= longest
      ) {
        head.also.push(entry);
      }
    }
  }
}

export function findHead(phrases: Phrase[], hints: HeadHints = {}): Head | undefined {
  const head = likeliest(phrases, hints) ?? (hints.isBrand && likeliest(phrases, { misfit: hints.misfit }));
  if (!head || phrases.length === 1) return head;
  gather(head, phrases, hints.isBrand);
  narrow(head, phrases);
  return head;
}

/** Whether one of the phrases only repeats their head: part of one of its names, or a more general word for it. */
export function repeatsHead(phrase: Phrase, head: Entry, phrases: Phrase[]): boolean {
  if (phrase.entry?.role === 'diet') return false;
  if (phrase.senses.some((sense) => head.isSortOf(sense))) return true;
  if (head.generalWords.includes(phrase.key)) return true;
  if (!phrase.stems.every((stem) => head.stems.has(stem))) return false;
  if (!phrase.entry || phrase.entry.role === 'food') return true;
  // A zucchini is also called a baby marrow, but a baby zucchini is more than a zucchini.
  const isSaid = (stem: string): boolean => phrases.some(({ stems }) => stems.includes(stem));
  return head.names.some((name, at) => name.includes(phrase.stems[0] as string) && (at === 0 || name.every(isSaid)));
}
