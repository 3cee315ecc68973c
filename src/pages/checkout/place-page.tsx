import type { JSX } from 'preact';
import type { Address, Store } from '../../locations/store.ts';
import { SignInHint } from '../viewer.tsx';
import { describeAddress } from '../wording.ts';
import { Choice, Input, Optional, StepFrame } from './parts.tsx';
import { ADDRESS_LENGTHS, knownAddressId, TYPED_ADDRESS_ID, usableAddresses } from './place-form.ts';
import { type StepProps, stepPath } from './steps.ts';

const STORES_IN_VIEW = 4;

export function PlacePage(props: StepProps): JSX.Element {
  const { shop, place } = props.review.visit;
  const ways = [
    shop.stores.delivers && <Delivery {...props} />,
    shop.stores.public.length > 0 && <Pickup {...props} />,
  ];
  return (
    <StepFrame {...props} step="place" title="Where do you want it?">
      {place.method === 'pickup' ? ways.reverse() : ways}
    </StepFrame>
  );
}

function Delivery(props: StepProps): JSX.Element {
  const { review, showsDetails, refused } = props;
  const { checkout, visit } = review;
  const action = stepPath(checkout, 'place');
  const knownId = knownAddressId(checkout, visit);
  const saved = showsDetails ? usableAddresses(visit) : [];
  const hasChoice = showsDetails ? saved.length > 0 : knownId !== undefined;
  const written = showsDetails || checkout.address?.id === TYPED_ADDRESS_ID ? checkout.address : undefined;
  const form = <AddressForm {...props} address={{ postal_code: visit.place.postalCode, ...written }} />;
  return (
    <section class="card" aria-labelledby="delivery">
      <h2 id="delivery">Delivery</h2>
      {hasChoice && (
        <form method="post" action={action}>
          <fieldset id="address" aria-label="Address">
            {!showsDetails && (
              <Choice name="address" value="" checked>
                Your saved address
              </Choice>
            )}
            {saved.map(({ id, name, address }) => (
              <Choice name="address" value={id} checked={id === knownId} required>
                {name} <span class="muted">{describeAddress(address)}</span>
              </Choice>
            ))}
          </fieldset>
          {!showsDetails && <SignInHint returnTo={action} />}
          <button type="submit" class={buttonOf(props, 'delivery')}>
            Deliver here
          </button>
        </form>
      )}
      {hasChoice ? (
        <details open={Boolean(written || refused?.fields.postal_code !== undefined)}>
          <summary>Another address</summary>
          {form}
        </details>
      ) : (
        form
      )}
    </section>
  );
}

function AddressForm({ address, ...props }: StepProps & { address: Address }): JSX.Element {
  const part = (name: keyof typeof ADDRESS_LENGTHS, autocomplete: string) => ({
    name,
    autocomplete,
    value: address[name],
    maxLength: ADDRESS_LENGTHS[name],
    refused: props.refused,
  });
  const flat = ['Apartment or floor', <Optional />];
  return (
    <form method="post" action={stepPath(props.review.checkout, 'place')}>
      <Input label="Street address" {...part('street_address', 'address-line1')} required />
      <Input label={flat} {...part('extended_address', 'address-line2')} />
      <div class="pair">
        <Input label="City" {...part('address_locality', 'address-level2')} required />
        <Input label="Postal code" {...part('postal_code', 'postal-code')} required />
      </div>
      <button type="submit" class={buttonOf(props, 'delivery')}>
        Deliver to this address
      </button>
    </form>
  );
}

function Pickup(props: StepProps): JSX.Element {
  const { checkout, visit } = props.review;
  const byDistance = visit.shop.stores.reachOfAddress(visit.store.address ?? {}).map(({ store }) => store);
  const stores = [...new Set([visit.store, ...byDistance])].filter(({ pickup }) => pickup);
  const choiceOf = (store: Store): JSX.Element => (
    <Choice name="store" value={store.id} checked={store === stores[0]}>
      {store.name} <span class="muted">{describeAddress(store.address)}</span>
    </Choice>
  );
  return (
    <form class="card" method="post" action={stepPath(checkout, 'place')}>
      <fieldset id="store">
        <legend>
          <h2>Pickup</h2>
        </legend>
        {stores.slice(0, STORES_IN_VIEW).map(choiceOf)}
        {stores.length > STORES_IN_VIEW && (
          <details>
            <summary>More stores</summary>
            {stores.slice(STORES_IN_VIEW).map(choiceOf)}
          </details>
        )}
      </fieldset>
      {stores.length > 1 && <p class="muted">Prices and stock may differ between stores.</p>}
      <button type="submit" class={buttonOf(props, 'pickup')}>
        Pick up here
      </button>
    </form>
  );
}

function buttonOf({ review }: StepProps, method: string): string {
  return review.visit.place.method === method ? 'primary' : 'secondary';
}
