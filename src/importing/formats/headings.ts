import type { Row } from './table.ts';

/** Words, as in "DAIRY", "** Fruit & Veg **" or "Aisle 5". Not what looks like a code: "milk", "SKU123", "A-17". */
const HEADING = /^[^\p{L}\p{N}]*[\p{Lu}\p{Lo}]\p{L}[^\d_]*(?: \d{1,2}\b[^\d_]*)?$/u;
const MAX_HEADING_LENGTH = 60;

/** The place of a row's only filled cell, or -1. */
export function lonePlace({ cells }: Row): number {
  let found = -1;
  for (let place = 0; place < cells.length; place++) {
    if (!cells[place]?.trim()) continue;
    if (found >= 0) return -1;
    found = place;
  }
  return found;
}

/** The text of a row that looks like a section's heading: words alone, in one of `places`. */
export function headingOf(row: Row, places: number[]): string | undefined {
  const place = lonePlace(row);
  const text = place >= 0 && places.includes(place) ? row.cells[place]?.trim() : undefined;
  return text && text.length <= MAX_HEADING_LENGTH && HEADING.test(text) ? text : undefined;
}
