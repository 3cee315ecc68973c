import { disclosure, type Message } from '../messages.ts';
import type { Variant } from './product.ts';

/** What the shopper must be shown beside the variant, which stands at `path` in the reply. */
export function disclosuresOf({ item, title }: Variant, path: string): Message[] {
  const messages = (item.notices ?? []).map(({ type, text }) => disclosure(type, text, path));
  if (item.minimumAge) {
    const content = `You must be ${item.minimumAge} or older to buy ${title}. Proof of age is checked at handover.`;
    messages.push(disclosure('age_restricted', content, path));
  }
  return messages;
}
