const SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** An absolute http or https URL, or nothing. */
export function parseLink(text: string): string | undefined {
  const url = URL.parse(text.startsWith('//') ? `https:${text}` : text.replace(/^www\./i, 'https://$&'));
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  // URL leaves these as they are, but they are not allowed in the URI that agents expect.
  const rest = `${url.pathname}${url.search}${url.hash}`;
  return url.origin + rest.replace(/[|^`{}[\]\\]|%(?![\da-f]{2})/gi, encodeURIComponent);
}

/** A URL; or a file's name, which becomes the path at which we serve that imported picture. */
export function parseImageLink(text: string): string | undefined {
  if (/^\/images\/([\w.~!*'()-]|%[\dA-F]{2})+$/.test(text)) return text;
  if (SCHEME.test(text) || /^(\/\/|www\.)/i.test(text)) return parseLink(text);
  const name = /([^/\\]+\.(?:png|jpe?g|webp|gif|avif))$/i.exec(text.slice(-300))?.[1];
  return name && `/images/${encodeURIComponent(Buffer.from(name).toString())}`;
}
