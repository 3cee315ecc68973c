import { createRequire } from 'node:module';
import type lucide from '@iconify-json/lucide/icons.json';
import type { JSX } from 'preact';

const require = createRequire(import.meta.url);

export type IconName = keyof typeof lucide.icons | keyof typeof lucide.aliases;

type IconSet = { icons: Record<string, { body: string }>; aliases: Record<string, { parent: string }> };

/** One of Lucide's icons. The set is read on first use, since most starts never show the console. */
export function Icon({ name }: { name: IconName }): JSX.Element {
  const { icons, aliases } = require('@iconify-json/lucide/icons.json') as IconSet;
  // An icon that Lucide renames lives on as an alias.
  const drawing = { __html: icons[aliases[name]?.parent ?? name]?.body ?? '' };
  return <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" dangerouslySetInnerHTML={drawing} />;
}
