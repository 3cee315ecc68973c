/** Packaging that the emoji set lacks, drawn in its style on its 32 by 32 grid. */
export interface Pack {
  body: string;
  /** Where the label shows what is inside. Every pack is centred on x = 16. */
  label: { centreY: number; size: number };
}

const PAPER = '#fffaf0';

function band(width: number, y: number, height: number, fill: string, radius = 0): string {
  return `<rect x="${16 - width / 2}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;
}

function shape(path: string, fill: string): string {
  return `<path d="${path}" fill="${fill}"/>`;
}

function pack(centreY: number, size: number, ...parts: string[]): Pack {
  return { body: parts.join(''), label: { centreY, size } };
}

function bottle(fill: string, cap: string): Pack {
  const glass = shape(
    'M14 4h4v3c0 3 4.5 3.5 4.5 7.5V28a2 2 0 0 1-2 2h-9a2 2 0 0 1-2-2V14.5C9.5 10.5 14 10 14 7z',
    fill,
  );
  return pack(21, 9, glass, band(5.4, 2, 3, cap, 0.8), band(13, 15.5, 11, PAPER));
}

function jar(fill: string, lid: string): Pack {
  return pack(
    18.5,
    10,
    band(16, 6, 4, fill),
    band(20, 8, 21, fill, 4),
    band(18, 3, 4, lid, 1.2),
    band(20, 12.5, 12, PAPER),
  );
}

function carton(fill: string, shade: string): Pack {
  const roof = shape('M10 4.5h12l2 6H8z', shade);
  return pack(20, 10, band(12, 2, 3, fill, 0.6), roof, band(16, 10, 20, fill, 1), band(16, 14, 12, PAPER));
}

function bag(fill: string, seam: string): Pack {
  const film = shape('M6.5 4h19c-1 4 .5 7 .5 12s-1.5 8-.5 12h-19c1-4-.5-7-.5-12s1.5-8 .5-12z', fill);
  return pack(16, 11, film, band(20, 2, 3, seam, 0.7), band(20, 27, 3, seam, 0.7), band(15, 8.5, 15, PAPER, 7.5));
}

function box(fill: string, edge: string): Pack {
  return pack(18, 11, band(20, 3, 26, fill, 1.5), band(20, 3, 4, edge, 1.5), band(16, 10.5, 15, PAPER, 3));
}

export const PACKS = {
  bottle: bottle('#d9482f', '#533566'),
  oilBottle: bottle('#d6b83a', '#4c7a34'),
  waterBottle: bottle('#6cc5f0', '#1f6fd0'),
  jar: jar('#e08a3c', '#b8402e'),
  milkCarton: carton('#4f9fe8', '#9ccbf5'),
  juiceCarton: carton('#ff9a2e', '#ffc66b'),
  snackBag: bag('#f4b731', '#e0782a'),
  frozenBag: bag('#62b8ec', '#2f7fd0'),
  sack: bag('#d8b285', '#a97c50'),
  box: box('#ef6a4c', '#c94a32'),
  can: pack(
    16,
    11,
    band(18, 5, 22, '#d9482f'),
    band(18, 9.5, 13, PAPER),
    band(20, 3.5, 2.5, '#a9b0ba', 1.2),
    band(20, 26, 2.5, '#a9b0ba', 1.2),
  ),
  tub: pack(
    18,
    9,
    shape('M5.5 9h21l-2.3 17.3a2 2 0 0 1-2 1.7H9.8a2 2 0 0 1-2-1.7z', '#8fc6f2'),
    shape('M6 12.8h20l-1.4 10.4H7.4z', PAPER),
    band(24, 6, 3.6, '#3f84d6', 1.2),
  ),
  spiceJar: pack(19.5, 9, band(14, 8, 21, '#b9652f', 2.5), band(13, 3, 6, '#4a3f55', 1.2), band(14, 14, 11, PAPER)),
} satisfies Record<string, Pack>;

export type PackName = keyof typeof PACKS;
