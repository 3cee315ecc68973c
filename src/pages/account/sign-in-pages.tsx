import type { JSX } from 'preact';
import { RESETS_UNAVAILABLE } from '../../accounts/built-in.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { OAUTH_PATHS } from '../../oauth/metadata.ts';
import type { Shop } from '../../shop/shop.ts';
import { EmailField, Frame, NewPasswordField, Outcome, PasswordField } from './parts.tsx';
import { pathReturningTo } from './session.ts';

export interface FormProps {
  shop: Shop;
  returnTo: string;
  email?: string;
  problem?: string;
}

function savedOf({ addresses, stores }: Shopper): string {
  const saved = [addresses.length > 0 && 'addresses', stores.length > 0 && 'store'].filter(Boolean);
  return saved.length > 0 ? `Saved ${saved.join(' and ')}` : 'Nothing saved';
}

export function SignInPage({ returnTo, email, demos, ...frame }: FormProps & { demos: Shopper[] }): JSX.Element {
  return (
    <Frame {...frame} title="Sign in">
      <form class="card" method="post">
        {returnTo.startsWith(OAUTH_PATHS.consent) && <p>Next, you can choose whether to link your agent.</p>}
        <EmailField value={email} />
        <PasswordField />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="links">
          <a href={pathReturningTo('sign-up', returnTo)}>Create an account</a>
          <a href={pathReturningTo('reset', returnTo)}>Forgot your password?</a>
        </p>
      </form>
      {demos.length > 0 && (
        <form class="card" method="post">
          <h2>Or try a demo shopper</h2>
          {demos.map((shopper) => (
            <button type="submit" class="secondary" name="demo" value={shopper.id}>
              {shopper.email} <span class="muted caption">{savedOf(shopper)}</span>
            </button>
          ))}
        </form>
      )}
    </Frame>
  );
}

export function SignUpPage({ returnTo, email, ...frame }: FormProps): JSX.Element {
  return (
    <Frame {...frame} title="Create an account">
      <form class="card" method="post">
        <EmailField value={email} />
        <NewPasswordField label="Password" />
        <button type="submit" class="primary">
          Create account
        </button>
        <p class="links">
          <a href={pathReturningTo('sign-in', returnTo)}>I have an account</a>
        </p>
      </form>
    </Frame>
  );
}

export function ForgotPage({ returnTo, email, ...frame }: FormProps): JSX.Element {
  return (
    <Frame {...frame} title="Reset your password">
      <form class="card" method="post">
        <p>We will e-mail you a link with which to choose a new one.</p>
        <EmailField value={email} />
        <button type="submit" class="primary">
          Send the link
        </button>
        <p class="links">
          <a href={pathReturningTo('sign-in', returnTo)}>Back to sign in</a>
        </p>
      </form>
    </Frame>
  );
}

export function NoResetsPage({ shop, returnTo }: FormProps): JSX.Element {
  return (
    <Outcome shop={shop} title="Reset your password" href={pathReturningTo('sign-in', returnTo)} link="Back to sign in">
      {RESETS_UNAVAILABLE} Please contact the shop.
    </Outcome>
  );
}

export function MailSentPage({ shop, returnTo, text }: FormProps & { text: string }): JSX.Element {
  return (
    <Outcome shop={shop} title="Check your e-mail" href={pathReturningTo('sign-in', returnTo)} link="Back to sign in">
      {text}
    </Outcome>
  );
}

type NewPasswordProps = Omit<FormProps, 'returnTo'> & { startsEmpty: boolean };

export function NewPasswordPage({ email, startsEmpty, ...frame }: NewPasswordProps): JSX.Element {
  return (
    <Frame {...frame} title="Choose your password">
      <form class="card" method="post">
        <p>
          For <strong>{email}</strong>. This signs you out elsewhere and unlinks your agents.
        </p>
        {startsEmpty && (
          <p class="notice warning">
            This address was never confirmed, so the account may be someone else's. Going on here deletes it, and gives
            you an empty one. If it is yours and you want to keep what is saved, open this link in a browser where you
            have signed in before.
          </p>
        )}
        <NewPasswordField label="New password" />
        <button type="submit" class="primary">
          Save and sign in
        </button>
      </form>
    </Frame>
  );
}

export function DeadLinkPage({ shop, href }: { shop: Shop; href: string }): JSX.Element {
  return (
    <Outcome shop={shop} title="This link does not work" href={href} link="Ask for a new link">
      It has expired, has been used, or is for another account.
    </Outcome>
  );
}
