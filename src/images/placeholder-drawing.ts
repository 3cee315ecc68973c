import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { EMOJI, type Kind, type Picture } from './placeholder-choice.ts';
import { PACKS } from './placeholder-packs.ts';

const PIXELS = 256;
const BACKGROUNDS: Record<Kind, string> = {
  ingredient: '#e4f2dc',
  food: '#fbe9d0',
  alcohol: '#f0e0ea',
  nonFood: '#dfecf7',
};

function readPackageFile(path: string): Promise<Buffer> {
  return readFile(createRequire(import.meta.url).resolve(path));
}

/** The whole set is 9 MB, so only the emoji in use are kept. */
async function readEmoji(): Promise<Map<string, string>> {
  const file = await readPackageFile('@iconify-json/fluent-emoji-flat/icons.json');
  const { icons } = JSON.parse(file.toString()) as { icons: Record<string, { body: string }> };
  return new Map(
    Array.from(EMOJI, (name) => {
      const icon = icons[name];
      if (!icon) throw new Error(`The emoji set has no "${name}".`);
      return [name, icon.body];
    }),
  );
}

await initWasm(await readPackageFile('@resvg/resvg-wasm/index_bg.wasm'));
const emojiBodies = await readEmoji();

function artwork({ emoji, pack }: Picture): string {
  const body = emojiBodies.get(emoji) as string;
  if (!pack) return body;
  const { centreY, size } = PACKS[pack].label;
  const onLabel = `translate(${16 - size / 2} ${centreY - size / 2}) scale(${size / 32})`;
  return `${PACKS[pack].body}<g transform="${onLabel}">${body}</g>`;
}

export function drawPicture(picture: Picture): Buffer {
  const svg = new Resvg(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${PIXELS}" height="${PIXELS}" viewBox="-3 -3 38 38">` +
      `${artwork(picture)}</svg>`,
    { background: BACKGROUNDS[picture.kind] },
  );
  const image = svg.render();
  const png = Buffer.from(image.asPng());
  image.free();
  svg.free();
  return png;
}
