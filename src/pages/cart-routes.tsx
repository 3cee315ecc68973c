import type { FastifyInstance, FastifyReply } from 'fastify';
import { type CartLink, openCartLink, orderOfCartLink, setLineQuantity } from '../cart/cart-link.ts';
import { cartPath } from '../cart/cart-view.ts';
import { checkOutCart } from '../checkout/checkout-link.ts';
import type { Services } from '../protocol/services.ts';
import { handsOff } from '../shop/shop.ts';
import { CartPage } from './cart-page.tsx';
import { goOn } from './checkout/show.tsx';
import { formFields } from './forms.ts';
import { PlainPage, sendPage } from './page.tsx';
import { isNewsOfLines } from './wording.ts';

export function cartRoutes(app: FastifyInstance, services: Services): void {
  const { database, live } = services;
  const gone = async (reply: FastifyReply, link: CartLink): Promise<FastifyReply> => {
    const shop = live.current;
    const href = await orderOfCartLink(database.read, link);
    if (href) {
      const text = 'Thank you! Your order is placed, and there is nothing more to do here.';
      const next = { href, text: 'See your order' };
      return sendPage(reply, <PlainPage shop={shop} title="This cart has been ordered" text={text} next={next} />);
    }
    const text = 'It was canceled or has expired, or the link is not complete. Ask your assistant for a new cart.';
    return sendPage(reply, <PlainPage shop={shop} title="This cart is no longer here" text={text} />, 404);
  };
  const checkOut = async (reply: FastifyReply, link: CartLink): Promise<FastifyReply> => {
    const linked = await checkOutCart(services, link);
    return linked ? goOn(services, reply, linked) : gone(reply, link);
  };

  app.get<{ Params: CartLink }>('/cart/:id/:key', async (request, reply) => {
    const priced = await openCartLink(database.read, live.current, request.params);
    if (!priced) return gone(reply, request.params);
    // The grocer's own checkout is given only what can be sold, so the shopper first hears here of what cannot.
    const goesStraightOn =
      handsOff(live.current) && priced.basket.lines.length > 0 && !priced.messages.some(isNewsOfLines);
    return goesStraightOn ? checkOut(reply, request.params) : sendPage(reply, <CartPage priced={priced} />);
  });

  app.post<{ Params: CartLink }>('/cart/:id/:key', async (request, reply) => {
    const { line = '', to, quantity = '' } = formFields(request);
    const change = { lineId: line, amount: to ?? quantity };
    const priced = await database.write((tx) => setLineQuantity(tx, live.current, request.params, change));
    if (!priced) return gone(reply, request.params);
    if (priced.messages.some(isNewsOfLines)) return sendPage(reply, <CartPage priced={priced} />);
    return reply.redirect(cartPath(priced.cart), 303);
  });

  app.post<{ Params: CartLink }>('/cart/:id/:key/checkout', (request, reply) => checkOut(reply, request.params));
}
