import { startServer as startNode } from './app.ts';
import type { Deployment, Server } from './deployment.ts';

export type { Item } from './catalog/item.ts';
export type { HandOffContents } from './checkout/hand-off-contents.ts';
export { ensureDemo } from './demo.ts';
export type { Deployment, Server } from './deployment.ts';
export type { Place } from './locations/place.ts';
export type { Store } from './locations/store.ts';
export type { Charge, PaymentHandler, Processor, Verdict } from './payments/handler.ts';
export type { TaxRate } from './pricing/bill.ts';
export type { Extensions, HandOff, TaxQuestion } from './shop/extensions.ts';

/**
 * Serves a shop from this process, and resolves once its catalog can be searched. It reads no `UCP_GROCER_*` variable
 * and listens for no signal.
 */
export const startServer: (deployment: Deployment) => Promise<Server> = startNode;
