import { namespaceOf, type Shop } from '../shop/shop.ts';
import type { Visit } from '../shop/visit.ts';
import { type RegistryEntry, UCP_VERSION } from '../ucp.ts';
import type { PaymentHandler, Processor } from './handler.ts';
import { TEST_HANDLER } from './test-handler.ts';

export const PAY_ON_COLLECTION = 'pay_on_collection';
export const PAY_ON_COLLECTION_TITLE = 'Pay on collection or delivery';

export type HandlerRegistry = Record<string, RegistryEntry[]>;

/** Every way to pay that the shop has. */
export function handlersOf(shop: Shop): PaymentHandler[] {
  const handlers = [...(shop.sandbox ? [TEST_HANDLER] : []), ...(shop.extensions.paymentHandlers ?? [])];
  if (!shop.settings.checkout.pay_on_collection) return handlers;
  const name = `${namespaceOf(shop)}.${PAY_ON_COLLECTION}`;
  const title = PAY_ON_COLLECTION_TITLE;
  return [...handlers, { id: PAY_ON_COLLECTION, name, version: UCP_VERSION, title, instrumentTypes: ['in_person'] }];
}

export function findHandler(shop: Shop, id: string): PaymentHandler | undefined {
  return handlersOf(shop).find((handler) => handler.id === id);
}

/** For a payment that is under way, which a node without its handler must leave to another. */
export function processorOf(shop: Shop, handlerId: string): Processor {
  const processor = findHandler(shop, handlerId)?.processor;
  if (!processor) throw new Error(`The payment handler ${handlerId} is not set up on this node.`);
  return processor;
}

/** The handlers that this agent may use, with the instruments that both sides have. */
export function handlersForAgent({ shop, shopper, platform, platformHandlers = {} }: Visit): PaymentHandler[] {
  const isRestricted = Object.keys(platformHandlers).length > 0;
  return handlersOf(shop).flatMap((handler) => {
    // Paying later needs nothing of the platform, but costs a stranger nothing either.
    if (!handler.processor) return shopper || platform?.isApproved ? [handler] : [];
    const theirs = isRestricted && handler !== TEST_HANDLER ? (platformHandlers[handler.name] ?? []) : undefined;
    const instrumentTypes = handler.instrumentTypes.filter(
      (type) => theirs?.some((entry) => entry.available_instruments?.some((own) => own.type === type) ?? true) ?? true,
    );
    return instrumentTypes.length > 0 ? [{ ...handler, instrumentTypes }] : [];
  });
}

export function handlersForPage(shop: Shop): PaymentHandler[] {
  return handlersOf(shop).filter(
    (handler) => !handler.processor || handler.processor.openPage || handler === TEST_HANDLER,
  );
}

/** UCP's `payment_handlers`. */
export function handlerRegistry({ settings, url }: Shop, handlers: PaymentHandler[]): HandlerRegistry {
  const registry: HandlerRegistry = {};
  for (const { id, name, version, instrumentTypes, entry } of handlers) {
    if (instrumentTypes.length === 0) continue;
    const available_instruments = instrumentTypes.map((type) => ({ type }));
    registry[name] = [
      ...(registry[name] ?? []),
      { id, version, available_instruments, ...entry?.({ name: settings.name, url }) },
    ];
  }
  return registry;
}
