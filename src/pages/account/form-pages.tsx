import type { ComponentChildren, JSX } from 'preact';
import type { Shop } from '../../shop/shop.ts';
import { Field, Frame, NewPasswordField, PasswordField } from './parts.tsx';
import { ACCOUNT_PATH } from './session.ts';

export interface FormPageProps {
  shop: Shop;
  /** What is saved, or what was typed if that was refused. */
  values: Record<string, string | undefined>;
  problem?: string;
}

/** By the names of the forms' fields, which are those of the admin API. */
export const LABELS: Record<string, string> = {
  name: 'Label, such as Home',
  street_address: 'Street address',
  extended_address: 'Apartment or floor',
  address_locality: 'City',
  address_region: 'State or region',
  postal_code: 'Postal code',
  address_country: 'Country',
  first_name: 'First name',
  last_name: 'Last name',
  phone: 'Phone',
};

interface FormFrameProps extends FormPageProps {
  title: string;
  button?: string;
  isDangerous?: boolean;
  children: ComponentChildren;
}

function FormFrame({ shop, title, problem, button = 'Save', isDangerous, children }: FormFrameProps): JSX.Element {
  return (
    <Frame shop={shop} title={title} problem={problem}>
      <form class="card" method="post">
        {children}
        <button type="submit" class={isDangerous ? 'primary danger' : 'primary'}>
          {button}
        </button>
        <p class="links">
          <a href={ACCOUNT_PATH}>Back to your account</a>
        </p>
      </form>
    </Frame>
  );
}

function field({ values }: FormPageProps, name: string, autocomplete: string, optional = true): JSX.Element {
  const type = autocomplete === 'tel' ? 'tel' : 'text';
  return <Field label={LABELS[name] as string} value={values[name]} {...{ name, type, autocomplete, optional }} />;
}

export function AddressPage(props: FormPageProps): JSX.Element {
  return (
    <FormFrame {...props} title="Delivery address">
      {field(props, 'name', 'off')}
      {field(props, 'street_address', 'address-line1', false)}
      {field(props, 'extended_address', 'address-line2')}
      <div class="pair">
        {field(props, 'address_locality', 'address-level2', false)}
        {field(props, 'address_region', 'address-level1')}
        {field(props, 'postal_code', 'postal-code', false)}
        {field(props, 'address_country', 'country', false)}
      </div>
    </FormFrame>
  );
}

export function DetailsPage(props: FormPageProps): JSX.Element {
  return (
    <FormFrame {...props} title="Your name and phone">
      <div class="pair">
        {field(props, 'first_name', 'given-name')}
        {field(props, 'last_name', 'family-name')}
      </div>
      {field(props, 'phone', 'tel')}
    </FormFrame>
  );
}

export function ChangePasswordPage(props: FormPageProps): JSX.Element {
  return (
    <FormFrame {...props} title="Change your password">
      <p>This signs you out of other browsers. Your agents stay linked.</p>
      <PasswordField label="Current password" />
      <NewPasswordField label="New password" name="next" />
    </FormFrame>
  );
}

export function DeletePage(props: FormPageProps & { hasPassword: boolean }): JSX.Element {
  return (
    <FormFrame {...props} title="Delete your account" button="Delete my account" isDangerous>
      <p>
        This deletes your details, addresses, stores and carts, and unlinks your agents. The shop keeps past orders for
        its books, without your name, address or contact details. An order that is under way is not canceled, and keeps
        them until it ends.
      </p>
      <p>
        It cannot be undone, so you may want to <a href="/account/export">download your data</a> first.
      </p>
      {props.hasPassword && <PasswordField />}
    </FormFrame>
  );
}
