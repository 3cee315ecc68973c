import type { FastifyReply } from 'fastify';
import type { ComponentChildren, JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Message } from '../messages.ts';
import { policyLinks, type Shop } from '../shop/shop.ts';

/** Pages are plain HTML forms. Their links are secrets, so they are never cached, indexed or given as a referrer. */
const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; style-src 'self'; img-src 'self' https: http: data:; base-uri 'none'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

export function sendPage(reply: FastifyReply, page: JSX.Element, status = 200): FastifyReply {
  return reply
    .code(status)
    .headers(PAGE_HEADERS)
    .send(`<!doctype html>${renderToString(page)}`);
}

/** The address that is left may be a secret, and where it leads may change. */
export function redirect(reply: FastifyReply, url: string): FastifyReply {
  return reply.headers({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' }).redirect(url, 303);
}

export interface PageProps {
  shop: Shop;
  title: string;
  /** Names of further files in `assets/styles`. */
  styles?: string[];
  children: ComponentChildren;
}

/** The frame of every shopper's page, in the shop's name and colour. */
export function Page({ shop, title, styles = [], children }: PageProps): JSX.Element {
  const { name, color } = shop.settings;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="theme-color" content={color} />
        <title>{title === name ? name : `${title} · ${name}`}</title>
        <link rel="icon" href="data:," />
        {['theme', 'base', ...styles].map((style) => (
          <link rel="stylesheet" href={`/styles/${style}.css`} />
        ))}
      </head>
      <body>
        <header class="masthead">
          <span class="shop-name">{name}</span>
          {shop.sandbox && <span class="badge">Sandbox</span>}
        </header>
        <main>
          <h1>{title}</h1>
          {children}
        </main>
        <footer>
          {policyLinks(shop).map((link) => (
            <a href={link.url}>{link.title}</a>
          ))}
        </footer>
      </body>
    </html>
  );
}

export function Notices({ messages }: { messages: Pick<Message, 'type' | 'content'>[] }): JSX.Element {
  return (
    <>
      {messages.map(({ type, content }) => (
        <p class={`notice ${type}`} role={type === 'error' ? 'alert' : 'status'}>
          {content}
        </p>
      ))}
    </>
  );
}

interface PlainPageProps {
  shop: Shop;
  title: string;
  text: string;
  next?: { href: string; text: string };
}

/** A page that only says one thing. */
export function PlainPage({ shop, title, text, next }: PlainPageProps): JSX.Element {
  return (
    <Page shop={shop} title={title}>
      <p class="card prose">{text}</p>
      {next && (
        <a class="primary" href={next.href}>
          {next.text}
        </a>
      )}
    </Page>
  );
}
