import { readdirSync, readFileSync } from 'node:fs';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { placeholderImage } from '../images/placeholder.ts';
import { findImage, imageName, imageNamesOf } from '../images/stored.ts';
import type { Services } from '../protocol/services.ts';

const STYLES = new URL('../../assets/styles/', import.meta.url);

export function assetRoutes(app: FastifyInstance, { database, live }: Services): void {
  const sendStyle = (reply: FastifyReply, css: string): FastifyReply =>
    reply.type('text/css; charset=utf-8').header('cache-control', 'public, max-age=300').send(css);
  app.get('/styles/theme.css', (_request, reply) => sendStyle(reply, themeOf(live.current.settings.color)));
  for (const name of readdirSync(STYLES)) {
    const css = readFileSync(new URL(name, STYLES), 'utf8');
    app.get(`/styles/${name}`, (_request, reply) => sendStyle(reply, css));
  }

  // An item that has since been withdrawn still gets a picture: agents keep the links of old carts.
  app.get<{ Params: { file: string } }>('/images/:file', async (request, reply) => {
    const item = live.current.catalog.range.variant(request.params.file.replace(/\.png$/, ''))?.item;
    const stored = await findImage(database.read, item ? imageNamesOf(item) : [imageName(request.params.file)]);
    reply.header('cache-control', 'public, max-age=3600');
    if (stored) return reply.type(stored.type).header('x-content-type-options', 'nosniff').send(stored.bytes);
    const image = await placeholderImage({
      title: item?.title ?? '',
      category: item?.category ?? item?.googleCategory,
    });
    return reply.type('image/png').send(image);
  });
}

/** Any colour may be chosen, so the text on it and the text in it are each made readable (WCAG's 4.5:1). */
function themeOf(color: string): string {
  const luminance = [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
    const channel = Number.parseInt(color.slice(1 + index * 2, 3 + index * 2), 16) / 255;
    return sum + weight * (channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4);
  }, 0);
  const onBrand = luminance < 0.18 ? '#fff' : '#000';
  const ink = luminance < 0.15 ? color : `color-mix(in srgb, ${color} 40%, #000)`;
  return `:root{--brand:${color};--on-brand:${onBrand};--brand-ink:${ink}}`;
}
