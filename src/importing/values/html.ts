import { compile } from 'html-to-text';

const ENTITY = /&(#x?[\da-f]+|[a-z][a-z\d]+);/i;
const MARKUP = new RegExp(String.raw`<(\/?[a-z][a-z\d:]*(\s[^<>]*)?\/?>|!--)|${ENTITY.source}`, 'i');
const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'img', format: 'skip' },
    { selector: 'tr', format: 'block' },
    { selector: 'td', format: 'inlineSurround', options: { suffix: ' ' } },
    { selector: 'th', format: 'inlineSurround', options: { suffix: ' ' } },
    ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

/** A description as plain text, whether or not it holds HTML. */
export function withoutMarkup(text: string): string | undefined {
  return (MARKUP.test(text) ? convert(text).trim() : text.replace(/\r\n?/g, '\n')) || undefined;
}

/** Web shops export names as `Ben &amp; Jerry&#039;s`. What looks like a tag in a name is text. */
export function withoutEntities(text: string): string {
  return ENTITY.test(text) ? convert(text.replaceAll('<', '&lt;')) : text;
}

/** What `withoutEntities` reads as this text. */
export function withEntitiesEscaped(text: string): string {
  return ENTITY.test(text) ? text.replaceAll('&', '&amp;') : text;
}

/** What `withoutMarkup` reads as this text. */
export function withMarkupEscaped(text: string): string {
  return MARKUP.test(text) ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\n', '<br>') : text;
}
