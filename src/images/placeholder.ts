import { choosePicture, type Subject } from './placeholder-choice.ts';

/** No text of the subject reaches a picture, so there are fewer than a thousand, and each is drawn once. */
const drawn = new Map<string, Promise<Buffer>>();

/** A square PNG for a product that has no picture of its own. Callers share the buffer and must not change it. */
export async function placeholderImage(subject: Subject): Promise<Buffer> {
  const picture = choosePicture(subject);
  const key = `${picture.kind}/${picture.pack}/${picture.emoji}`;
  let png = drawn.get(key);
  if (!png) {
    // A shop whose products all have pictures never loads the rasteriser or the emoji.
    png = import('./placeholder-drawing.ts').then(({ drawPicture }) => drawPicture(picture));
    drawn.set(key, png);
  }
  return png;
}
