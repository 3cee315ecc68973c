import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { visitByLink } from '../cart/cart-link.ts';
import { cartPath } from '../cart/cart-view.ts';
import { createLinkedCart, PERMALINK_PATH, requestOf } from '../checkout/permalink.ts';
import { ownPage, readItems, readQuery } from '../checkout/permalink-url.ts';
import { InvalidInput } from '../errors.ts';
import { networkOf } from '../protocol/rate-limits.ts';
import type { Services } from '../protocol/services.ts';
import type { Runtime } from '../shop/runtime.ts';
import { shopperCookies, signedInShopper } from './account/session.ts';
import { PlainPage, redirect, sendPage } from './page.tsx';

const BROKEN_LINK_PATH = '/broken-link';

export function permalinkRoutes(app: FastifyInstance, services: Services): void {
  for (const path of [PERMALINK_PATH, `${PERMALINK_PATH}/*`]) {
    app.get(path, async (request, reply) => {
      services.limits.take('address', networkOf(request.ip));
      try {
        return redirect(reply, await follow(services, request, reply));
      } catch (thrown) {
        if (!(thrown instanceof InvalidInput)) throw thrown;
        return redirect(reply, services.url + BROKEN_LINK_PATH);
      }
    });
  }

  app.get(BROKEN_LINK_PATH, (_request, reply) => {
    const text =
      'An item, a quantity or another part of it could not be read, or is given twice, so nothing was put in a cart. ' +
      'It may have been cut short when it was copied. Ask whoever sent it for a new one.';
    return sendPage(reply, <PlainPage shop={services.live.current} title="This link does not work" text={text} />);
  });
}

async function follow(services: Services, request: FastifyRequest, reply: FastifyReply): Promise<string> {
  const { database, live, url } = services;
  // Not the router's parameters, which are decoded: an id must not be percent-encoded.
  const { pathname, search } = new URL(request.url, url);
  const { fields, continueTo, others } = readQuery(search);
  const wanted = requestOf(readItems(pathname.slice(PERMALINK_PATH.length + 1).replace(/\/$/, '')), fields);
  const visit = await visitByLink(database.read, live.current, {});
  const shopper = await signedInShopper(services, request);
  const cart =
    wanted.line_items.length > 0
      ? await database.write((tx) => createLinkedCart(tx, { ...visit, shopper }, wanted))
      : undefined;
  const asked = ownPage(url, continueTo);
  if (asked && cart) shopperCookies.set(services, reply, 'cart', cartPath(cart));
  const destination = asked ?? new URL(cart ? cartPath(cart) : '/', url);
  for (const [name, value] of others) destination.searchParams.append(name, value);
  return destination.href;
}

/** The cart that a permalink filled on the way to another page. */
export function linkedCartPath(runtime: Runtime, request: FastifyRequest): string | undefined {
  return /^\/cart\/\w+\/\w+$/.exec(shopperCookies.read(runtime, request, 'cart') ?? '')?.[0];
}
