import type { JSX } from 'preact';
import { MIN_PASSWORD_LENGTH } from '../../accounts/passwords.ts';
import { networkOf } from '../../protocol/rate-limits.ts';
import { holderOfLink, WELCOME_PATH } from '../../staff/links.ts';
import { hasOwner, type StaffMember } from '../../staff/members.ts';
import { endStaffSession } from '../../staff/sessions.ts';
import { changeStaffPassword, type StaffLogin, signInStaff, takeUpLink } from '../../staff/sign-in.ts';
import { staffCookies } from '../cookies.ts';
import type { Desk, Screen } from '../desk.ts';
import { ActionButton, Form, Input, Submit } from '../ui/form.tsx';
import { Doorway, Page } from '../ui/page.tsx';
import { Card, Notice } from '../ui/parts.tsx';

/** Ends the browser's session, and gives it the next one if there is one. */
async function replaceSession({ services, request, reply }: Desk, next?: string): Promise<void> {
  const secret = staffCookies.read(services, request, 'session');
  if (secret) await services.database.write((tx) => endStaffSession(tx, secret));
  staffCookies.set(services, reply, 'session', next);
}

function loginOf({ form, request }: Desk, email: string): StaffLogin {
  return { email, password: form.raw('password'), address: networkOf(request.ip) };
}

function NewPassword({ name, label }: { name: string; label: string }): JSX.Element {
  const hint = `At least ${MIN_PASSWORD_LENGTH} characters.`;
  return <Input name={name} label={label} hint={hint} type="password" autocomplete="new-password" required />;
}

const signIn: Screen = {
  path: '/admin/sign-in',
  openTo: 'anyone',
  show: async ({ services }) =>
    (await hasOwner(services.database.read)) ? (
      <Doorway title="Sign in" lead="The console is for the shop's staff.">
        <Form action="sign-in">
          <Input name="email" label="E-mail address" type="email" autocomplete="username" required />
          <Input name="password" label="Password" type="password" autocomplete="current-password" required />
          <Submit>Sign in</Submit>
        </Form>
        <p class="muted">Forgot your password? An owner can give you a new link, under Staff.</p>
      </Doorway>
    ) : (
      <Doorway title="This shop has no owner yet">
        <Notice tone="info">
          Open the link that the server printed when it started. <code>ucp-grocer staff link</code> prints another.
        </Notice>
      </Doorway>
    ),
  actions: {
    async 'sign-in'(desk) {
      await replaceSession(desk, await signInStaff(desk.services, loginOf(desk, desk.form.raw('email'))));
      const { next = '' } = desk.query;
      return { to: /^\/admin\/[!-~]*$/.test(next) ? next : '/admin' };
    },
  },
};

const welcome: Screen = {
  path: `${WELCOME_PATH}/:secret`,
  openTo: 'anyone',
  async show({ services, params }) {
    const holder = await holderOfLink(services.database.read, params.secret as string);
    return (
      <Doorway
        title={holder ? `Welcome, ${holder.name}` : 'Welcome to your shop'}
        lead={
          holder ? `Choose the password for ${holder.email}.` : "Create the owner's account. You can add staff later."
        }
      >
        <Form action="join">
          {!holder && <Input name="name" label="Your name" autocomplete="name" required />}
          {!holder && <Input name="email" label="E-mail address" type="email" autocomplete="username" required />}
          <NewPassword name="password" label="Password" />
          <Submit>{holder ? 'Save and sign in' : 'Create account'}</Submit>
        </Form>
      </Doorway>
    );
  },
  actions: {
    async join(desk) {
      const { services, params, form } = desk;
      const details = { name: form.text('name'), email: form.text('email'), password: form.raw('password') };
      await replaceSession(desk, await takeUpLink(services, params.secret as string, details));
      return { to: '/admin' };
    },
  },
};

const account: Screen = {
  path: '/admin/account',
  openTo: 'staff',
  show({ member }) {
    const { name, email, role } = member as StaffMember;
    const signOut = (
      <ActionButton action="sign-out" icon="log-out">
        Sign out
      </ActionButton>
    );
    return (
      <Page title={name} lead={`${email} · ${role}`} tools={signOut} isNarrow>
        <Card title="Change your password" lead="This signs you out on your other devices.">
          <Form action="password">
            <Input name="password" label="Current password" type="password" autocomplete="current-password" required />
            <NewPassword name="next" label="New password" />
            <Submit>Change password</Submit>
          </Form>
        </Card>
      </Page>
    );
  },
  actions: {
    async 'sign-out'(desk) {
      await replaceSession(desk);
      return { to: signIn.path };
    },
    async password(desk) {
      const login = loginOf(desk, (desk.member as StaffMember).email);
      await replaceSession(desk, await changeStaffPassword(desk.services, login, desk.form.raw('next')));
      return { notice: 'Your password has been changed.' };
    },
  },
};

export const SIGN_IN_SCREENS: Screen[] = [signIn, welcome, account];
