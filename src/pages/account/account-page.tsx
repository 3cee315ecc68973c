import type { ComponentChildren, JSX } from 'preact';
import type { LinkedAgent } from '../../accounts/grants.ts';
import type { StoredPassword } from '../../accounts/passwords.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { byPreference, type SavedPlace } from '../../locations/saved-places.ts';
import type { Address } from '../../locations/store.ts';
import type { Shop } from '../../shop/shop.ts';
import { Notices } from '../page.tsx';
import { describeAddress } from '../wording.ts';
import { Permissions } from './link-pages.tsx';
import { Action, Frame, SignedInAs } from './parts.tsx';
import { ACCOUNT_PATH } from './session.ts';

export interface AccountProps {
  shop: Shop;
  shopper: Shopper;
  agents: LinkedAgent[];
  password?: StoredPassword;
  canSendMail: boolean;
  /** What has just been done. */
  done?: string;
  problem?: string;
}

export function AccountPage(props: AccountProps): JSX.Element {
  const { shop, shopper, password, done, problem } = props;
  return (
    <Frame shop={shop} title="Your account" problem={problem}>
      <Notices messages={done ? [{ type: 'info', content: done }] : []} />
      <SignedInAs shopper={shopper} returnTo={ACCOUNT_PATH} action="Sign out" />
      {password?.isEmailVerified === false && props.canSendMail && (
        <div class="notice warning row">
          <p>Confirm your e-mail address with the link that we sent you.</p>
          <Action to="/account/verify">Send it again</Action>
        </div>
      )}
      <Agents {...props} />
      <Addresses {...props} />
      <Stores {...props} />
      <Details {...props} />
    </Frame>
  );
}

function Entries({ none, children }: { none: string; children: JSX.Element[] }): JSX.Element {
  return children.length > 0 ? <ul class="entries">{children}</ul> : <p class="muted">{none}</p>;
}

function Agents({ shop, agents }: AccountProps): JSX.Element {
  const dates = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: shop.settings.time_zone });
  return (
    <section class="card">
      <h2>Linked agents</h2>
      <Entries none="No agent is linked. To link one, ask it to connect to this shop.">
        {agents.map(({ client: { id, metadata, isVerified }, scopes, linkedAt }) => (
          <li>
            <div class="row">
              <p>
                <strong>
                  <bdi>{metadata.client_name}</bdi>
                </strong>{' '}
                {!isVerified && <span class="tag">Unverified</span>}
                <span class="muted caption">Linked on {dates.format(linkedAt)}. It may:</span>
              </p>
              <div class="actions">
                <Action to="/account/agents/unlink" id={id} label={`Unlink ${metadata.client_name}`}>
                  Unlink
                </Action>
              </div>
            </div>
            <Permissions scopes={scopes} />
          </li>
        ))}
      </Entries>
    </section>
  );
}

interface PlaceProps {
  list: 'addresses' | 'stores';
  place: SavedPlace;
  name: string;
  address?: Address;
  children?: ComponentChildren;
}

function PlaceEntry({ list, place: { id, preferred }, name, address, children }: PlaceProps): JSX.Element {
  return (
    <li class="row">
      <p>
        <strong>{name}</strong> {preferred && <span class="tag plain">Preferred</span>}
        <span class="muted caption">{describeAddress(address)}</span>
      </p>
      <div class="actions">
        {!preferred && (
          <Action to={`/account/${list}/prefer`} id={id} label={`Prefer ${name}`}>
            Prefer
          </Action>
        )}
        {children}
        <Action to={`/account/${list}/remove`} id={id} label={`Remove ${name}`}>
          Remove
        </Action>
      </div>
    </li>
  );
}

function Addresses({ shopper }: AccountProps): JSX.Element {
  return (
    <section class="card">
      <h2>Delivery addresses</h2>
      <Entries none="No address is saved.">
        {byPreference(shopper.addresses).map((saved) => (
          <PlaceEntry list="addresses" place={saved} name={saved.name} address={saved.address}>
            <a
              class="quiet"
              href={`/account/address?id=${encodeURIComponent(saved.id)}`}
              aria-label={`Edit ${saved.name}`}
            >
              Edit
            </a>
          </PlaceEntry>
        ))}
      </Entries>
      <a class="secondary" href="/account/address">
        Add an address
      </a>
    </section>
  );
}

function Stores({ shop, shopper }: AccountProps): JSX.Element {
  const others = shop.stores.public.filter(({ id }) => !shopper.stores.some((saved) => saved.id === id));
  return (
    <section class="card">
      <h2>Pickup stores</h2>
      <Entries none="No store is saved.">
        {byPreference(shopper.stores).map((saved) => {
          const { name = 'A store that has closed', address } = shop.stores.get(saved.id) ?? {};
          return <PlaceEntry list="stores" place={saved} name={name} address={address} />;
        })}
      </Entries>
      {others.length > 0 && (
        <form method="post" action="/account/stores">
          <label class="field">
            Add a store
            <select name="id">
              {others.map(({ id, name, address }) => (
                <option value={id}>{[name, address?.address_locality].filter(Boolean).join(', ')}</option>
              ))}
            </select>
          </label>
          <button type="submit" class="secondary">
            Save this store
          </button>
        </form>
      )}
    </section>
  );
}

function Details({ shopper, password }: AccountProps): JSX.Element {
  const facts = [
    ['Name', [shopper.firstName, shopper.lastName].join(' ').trim()],
    ['Phone', shopper.phone],
    ['Membership', shopper.isMember && `Member ${shopper.memberNumber ?? ''}`],
  ].filter(([, value]) => value);
  return (
    <section class="card">
      <h2>Your details</h2>
      <dl class="facts">
        {facts.map(([term, value]) => (
          <>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </>
        ))}
      </dl>
      <p class="links">
        <a href="/account/details">Change name or phone</a>
        {password && <a href="/account/password">Change password</a>}
        <a href="/account/export">Download your data</a>
        <a href="/account/delete">Delete your account</a>
      </p>
    </section>
  );
}
