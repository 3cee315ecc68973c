import type { FastifyRequest } from 'fastify';
import type { JSX } from 'preact';
import type { Runtime } from '../shop/runtime.ts';
import type { Owner } from '../shop/visit.ts';
import { pathReturningTo, signedInShopper } from './account/session.ts';

/** Links get passed on, so a shopper's own details are shown only to a browser that is signed in as them. */
export async function maySeeDetails(runtime: Runtime, request: FastifyRequest, { shopperId }: Owner): Promise<boolean> {
  return shopperId === undefined || (await signedInShopper(runtime, request))?.id === shopperId;
}

export function SignInHint({ returnTo }: { returnTo: string }): JSX.Element {
  return (
    <p class="muted">
      Your details are hidden on this link. <a href={pathReturningTo('sign-in', returnTo)}>Sign in to see them</a>.
    </p>
  );
}
