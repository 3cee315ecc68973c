import type { FastifyReply, FastifyRequest } from 'fastify';
import { ACCOUNT_PATH } from './session.ts';

/** The URL names one of these and never holds the text, so that no link can put words on the page. */
const DONE = {
  saved: 'Saved.',
  removed: 'Removed.',
  unlinked: 'The agent is unlinked, and can no longer act for you.',
  sent: 'A new link is on its way to you.',
  verified: 'Your e-mail address is confirmed.',
  password: 'Your password is changed.',
};

export type Done = keyof typeof DONE;

export function backToAccount(reply: FastifyReply, done: Done): FastifyReply {
  return reply.redirect(`${ACCOUNT_PATH}?done=${done}`, 303);
}

export function doneText({ query }: FastifyRequest): string | undefined {
  const { done } = query as { done: Done };
  return Object.hasOwn(DONE, done) ? DONE[done] : undefined;
}
