import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { FastifyInstance } from 'fastify';
import { digest } from '../secrets.ts';

const own = (name: string): Buffer => readFileSync(new URL(`../../assets/console/${name}`, import.meta.url));
const FONT = '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2';

const ASSETS = {
  'console.css': {
    type: 'text/css; charset=utf-8',
    content: Buffer.concat(['frame.css', 'parts.css', 'forms.css', 'screens.css', 'orders.css'].map(own)),
  },
  'console.js': { type: 'text/javascript; charset=utf-8', content: own('console.js') },
  'inter.woff2': { type: 'font/woff2', content: readFileSync(createRequire(import.meta.url).resolve(FONT)) },
};

const VERSION = digest(Buffer.concat(Object.values(ASSETS).map(({ content }) => content))).slice(0, 10);

/** The address changes with the content, so browsers may keep it for good. */
export function assetUrl(name: keyof typeof ASSETS): string {
  return `/admin/assets/${VERSION}/${name}`;
}

export function consoleAssets(app: FastifyInstance): void {
  for (const [name, { type, content }] of Object.entries(ASSETS)) {
    // During an upgrade, a page from one node asks another for its version. That gets ours, but not to keep.
    app.get<{ Params: { version: string } }>(`/admin/assets/:version/${name}`, ({ params }, reply) =>
      reply
        .type(type)
        .header('cache-control', params.version === VERSION ? 'public, max-age=31536000, immutable' : 'no-store')
        .send(content),
    );
  }
}
