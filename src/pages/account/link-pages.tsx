import type { JSX } from 'preact';
import type { Shopper } from '../../identity/shoppers.ts';
import type { LinkRequest } from '../../oauth/server.ts';
import { isLoopbackHost } from '../../outbound.ts';
import type { Shop } from '../../shop/shop.ts';
import { SCOPE, type Scope } from '../../ucp.ts';
import { Frame, SignedInAs } from './parts.tsx';
import { ACCOUNT_PATH } from './session.ts';

const PERMISSIONS: [text: string, ...scopes: Scope[]][] = [
  ['See your saved addresses and stores', SCOPE.locationSearch, SCOPE.locationLookup],
  ['Look for products at your prices', SCOPE.catalogSearch, SCOPE.catalogLookup],
  ['Fill and change your carts', SCOPE.cart],
  ['Check out and place orders for you, with your contact details and addresses', SCOPE.checkout],
  ['See your orders', SCOPE.orderRead, SCOPE.orderManage],
];

export function Permissions({ scopes }: { scopes: string[] }): JSX.Element {
  const given = PERMISSIONS.filter(([, ...needs]) => needs.some((scope) => scopes.includes(scope)));
  return (
    <ul class="permissions">
      {given.map(([text]) => (
        <li>{text}</li>
      ))}
    </ul>
  );
}

/** Unlike its name, this is something that an agent cannot make up. */
function destinationOf(redirectUri: string): string {
  const { protocol, hostname } = new URL(redirectUri);
  return protocol === 'https:' && !isLoopbackHost(hostname) ? hostname : 'an app on this device';
}

interface ConsentProps {
  shop: Shop;
  shopper: Shopper;
  link: LinkRequest;
  path: string;
}

export function ConsentPage({ shop, shopper, link, path }: ConsentProps): JSX.Element {
  const { metadata, isVerified } = link.client;
  const destination = <strong>{destinationOf(link.redirectUri)}</strong>;
  return (
    <Frame shop={shop} title="Link your account">
      <SignedInAs shopper={shopper} returnTo={path} action="Not you?" />
      <form class="card" method="post">
        <h2>
          <bdi>{metadata.client_name}</bdi> {!isVerified && <span class="tag">Unverified</span>}
        </h2>
        {!isVerified && (
          <p class="notice warning">
            {shop.settings.name} has not checked who this is, and anyone can use any name. Go on only if you began this
            yourself from {destination}.
          </p>
        )}
        <p>This agent asks to:</p>
        <Permissions scopes={link.scopes} />
        <button type="submit" class="primary" name="allow" value={shopper.id}>
          Allow
        </button>
        <button type="submit" class="secondary" name="cancel" value="yes">
          Cancel
        </button>
        <p class="muted">
          You will go back to {destination}. You can unlink it at any time in <a href={ACCOUNT_PATH}>your account</a>.
        </p>
      </form>
    </Frame>
  );
}

export function NotLinkedPage({ shop, text }: { shop: Shop; text: string }): JSX.Element {
  return (
    <Frame shop={shop} title="Linking cannot go on">
      <section class="card">
        <p>{text}</p>
        <p>Go back to your agent, and start again from there if it is not linked yet.</p>
      </section>
    </Frame>
  );
}
