import { imageDimensionsFromData } from 'image-dimensions';
import type { Item } from '../catalog/item.ts';
import { NoSuchThing, UserError } from '../errors.ts';
import { digest } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';

declare module '../storage/database.ts' {
  interface Tables {
    /** `content` is base64. */
    images: { name: string; type: string; digest: string; content: string };
  }
}

export const MAX_IMAGE_BYTES = 5 * 1024 ** 2;
export const TOO_LARGE = 'The picture is larger than 5 MB, which is the limit.';
export const IMAGE_FILE = /\.(png|jpe?g|webp|gif|avif)$/i;
/** Google's cart shows no picture of this many pixels a side, or fewer. */
const TOO_FEW_PIXELS = 64;

export type ImageChange = 'added' | 'changed' | 'unchanged';

/** A picture is known by its file's name, whatever the case, the extension and a barcode's leading zeros. */
export function imageName(file: string): string {
  return file
    .replace(IMAGE_FILE, '')
    .normalize()
    .toLowerCase()
    .replace(/^0+(?=\d{8,}$)/, '');
}

/** The names under which an item's picture may be stored, the preferred one first. */
export function imageNamesOf({ id, gtin, groupId }: Item): string[] {
  return [id, gtin, groupId].flatMap((name) => (name ? imageName(name) : []));
}

/** The media type comes from the content, so that nothing but a picture is ever served. */
function mediaTypeOf(bytes: Uint8Array): string {
  const image = imageDimensionsFromData(new Uint8Array(bytes));
  if (!image || !IMAGE_FILE.test(`.${image.type}`))
    throw new UserError('The file is not a PNG, JPEG, WebP, GIF or AVIF picture.');
  if (Math.min(image.width, image.height) <= TOO_FEW_PIXELS) {
    throw new UserError(`The picture is ${image.width} by ${image.height} pixels. Agents need more than 64 a side.`);
  }
  return `image/${image.type}`;
}

export async function saveImage(database: Database, file: string, bytes: Buffer, dryRun = false): Promise<ImageChange> {
  const row = {
    name: imageName(file),
    type: mediaTypeOf(bytes),
    digest: digest(bytes),
    content: bytes.toString('base64'),
  };
  const old = await database.read.selectFrom('images').select('digest').where('name', '=', row.name).executeTakeFirst();
  if (old?.digest === row.digest) return 'unchanged';
  if (!dryRun) {
    await database.write((tx) =>
      tx
        .insertInto('images')
        .values(row)
        .onConflict((conflict) => conflict.column('name').doUpdateSet(row))
        .execute(),
    );
  }
  return old ? 'changed' : 'added';
}

export async function deleteImage(tx: Sql, file: string): Promise<void> {
  const { numDeletedRows } = await tx.deleteFrom('images').where('name', '=', imageName(file)).executeTakeFirst();
  if (!numDeletedRows) throw new NoSuchThing('There is no such picture.');
}

/** The first of these that is stored. */
export async function findImage(sql: Sql, names: string[]): Promise<{ type: string; bytes: Buffer } | undefined> {
  for (const name of new Set(names)) {
    const row = await sql.selectFrom('images').select(['type', 'content']).where('name', '=', name).executeTakeFirst();
    if (row) return { type: row.type, bytes: Buffer.from(row.content, 'base64') };
  }
  return undefined;
}
