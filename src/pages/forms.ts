import type { FastifyRequest } from 'fastify';
import { ProtocolError } from '../protocol/errors.ts';
import type { Runtime } from '../shop/runtime.ts';
import { checkJson } from '../validation.ts';

/** The fields of a posted HTML form. */
export function formFields({ body }: FastifyRequest): Record<string, string> {
  const fields = Object.fromEntries(new URLSearchParams(body?.toString()));
  checkJson(fields);
  return fields;
}

/**
 * Refuses a form that another site made the browser post. Browsers always say where a POST comes from, and a page
 * cannot alter that. What sends neither header is no browser, and so carries nobody else's cookies.
 */
export function refuseForgedForm({ url }: Runtime, { method, headers }: FastifyRequest): void {
  const { 'sec-fetch-site': site, origin = url } = headers;
  if (method === 'GET' || method === 'HEAD' || (site === undefined ? origin === url : site === 'same-origin')) return;
  throw new ProtocolError('host_not_allowed', 'This form was sent from another site, so nothing was done.');
}
