/** A browser without the rendering: it keeps cookies, and follows redirects until one leaves the shop. */
export class Visitor {
  readonly cookies = new Map();

  constructor(
    readonly shop,
    readonly headers = {},
  ) {}

  get(path) {
    return this.#send(path, {});
  }

  post(path, fields = {}, headers = {}) {
    return this.#send(path, { method: 'POST', body: new URLSearchParams(fields), headers });
  }

  async #send(path, init) {
    const url = new URL(path, this.shop.server.url);
    if (url.origin !== this.shop.server.url) return { leftFor: url };
    const sent = [...this.cookies.values()].filter((cookie) => url.pathname.startsWith(cookie.path));
    const headers = { ...this.headers, ...init.headers, cookie: sent.map(({ pair }) => pair).join('; ') };
    const response = await fetch(this.shop.url + url.pathname + url.search, { ...init, headers, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      const cookie = { line, pair: line.split(';')[0], path: /path=([^;]*)/i.exec(line)[1] };
      this.cookies.set(`${line.split('=')[0]} ${cookie.path}`, cookie);
    }
    const [location, text] = [response.headers.get('location'), await response.text()];
    if (location) return this.get(location);
    return { status: response.status, headers: response.headers, text, path: url.pathname + url.search };
  }
}
