import type { Address } from '../locations/store.ts';
import type { Message } from '../messages.ts';
import type { Substitution } from '../orders/order.ts';
import type { Buyer } from '../shop/request-fields.ts';

/** Messages give variant ids in brackets, which only an agent can use. */
export function forPeople(message: Message): Message {
  return { ...message, content: message.content.replace(/ \[[^\]]*\](?=[;.])/g, '') };
}

export function describeAddress(address: Address = {}): string {
  const area = [address.address_region, address.postal_code].filter(Boolean).join(' ');
  return [address.street_address, address.extended_address, address.address_locality, area].filter(Boolean).join(', ');
}

export function describeBuyer({ first_name, last_name, email, phone_number }: Buyer): string {
  return [[first_name, last_name].join(' ').trim(), email, phone_number].filter(Boolean).join(' · ');
}

export function describeSubstitution({ type, title }: Substitution): string {
  return type === 'specific' ? `Replace with ${title}` : type === 'refund' ? 'Refund it' : 'Pick the best match';
}

/** What a change did to the lines is not stored, so it must be shown at once and not after a redirect. */
export function isNewsOfLines({ path, presentation }: Message): boolean {
  return path?.startsWith('$.line_items') === true && !presentation;
}
