import type { FastifyRequest } from 'fastify';
import { checkJson } from '../validation.ts';

/** The fields of a posted HTML form. */
export function formFields({ body }: FastifyRequest): Record<string, string> {
  const fields = Object.fromEntries(new URLSearchParams(body?.toString()));
  checkJson(fields);
  return fields;
}
