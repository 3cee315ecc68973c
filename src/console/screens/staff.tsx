import type { JSX } from 'preact';
import { NoSuchThing } from '../../errors.ts';
import { LINK_DAYS } from '../../staff/links.ts';
import type { StaffMember } from '../../staff/members.ts';
import { type Desk, type Screen, useDesk } from '../desk.ts';
import { ActionButton, Checks, Form, Input, Select, Submit } from '../ui/form.tsx';
import { Page, type PageProps } from '../ui/page.tsx';
import { Badge, Card, Copyable, LinkButton, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, storeName, storeOptions } from '../ui/words.ts';

const BACK: PageProps['back'] = ['/admin/staff', 'Staff'];

type Invitation = { member: StaffMember; link: string };

async function readStaff(desk: Desk): Promise<StaffMember[]> {
  return (await desk.call<{ staff: StaffMember[] }>('list_staff')).staff;
}

function detailsOf({ form }: Desk): object {
  return { name: form.text('name'), email: form.text('email'), role: form.text('role'), stores: form.all('stores') };
}

function MemberForm({ member }: { member?: StaffMember }): JSX.Element {
  const stores = storeOptions(useDesk().shop);
  const roles = Object.entries({ picker: 'Picker: the orders of some stores', owner: 'Owner: everything' });
  const chosen = member?.stores ?? (stores.length === 1 ? stores.map(([id]) => id) : []);
  return (
    <Card>
      <Form action="save">
        <div class="fields">
          <Input name="name" label="Name" value={member?.name} required />
          <Input name="email" label="E-mail address" type="email" value={member?.email} required />
          <Select name="role" label="Role" options={roles} value={member?.role} isWide />
          <Checks name="stores" label="A picker's stores" options={stores} values={chosen} />
        </div>
        <Submit>{member ? 'Save' : 'Add and get their link'}</Submit>
      </Form>
    </Card>
  );
}

function InvitationPage({ member, link }: Invitation): JSX.Element {
  return (
    <Page title={`Send this link to ${member.name}`} back={BACK} isNarrow>
      <Card>
        <p>With it they choose a password. It works once, for {LINK_DAYS} days, and is not shown again.</p>
        <Copyable label="the link" text={link} />
      </Card>
    </Page>
  );
}

const list: Screen = {
  path: '/admin/staff',
  show: async (desk) => (
    <Page
      title="Staff"
      lead="Who may use this console."
      tools={
        <LinkButton href="/admin/staff/new" icon="plus" look="primary">
          Add a person
        </LinkButton>
      }
    >
      <Card>
        <Table
          rows={await readStaff(desk)}
          columns={[
            [
              'Name',
              ({ id, name, email }) => (
                <Titled title={name} href={`/admin/staff/${id}`}>
                  {email}
                </Titled>
              ),
            ],
            ['Role', ({ role }) => inWords(role)],
            ['Stores', ({ stores }) => stores.map((id) => storeName(desk.shop, id)).join(', ') || 'All'],
            ['Status', (member) => (member.has_password ? <Badge tone="good">Active</Badge> : <Badge>Invited</Badge>)],
          ]}
        />
      </Card>
    </Page>
  ),
};

const add: Screen = {
  path: '/admin/staff/new',
  show: () => (
    <Page title="Add a person" back={BACK} isNarrow>
      <MemberForm />
    </Page>
  ),
  actions: {
    save: async (desk) => (
      <InvitationPage {...(await desk.call<Invitation>('invite_staff', { body: detailsOf(desk) }))} />
    ),
  },
};

const edit: Screen = {
  path: '/admin/staff/:id',
  async show(desk) {
    const member = (await readStaff(desk)).find(({ id }) => id === desk.params.id);
    if (!member) throw new NoSuchThing('There is no such member of staff.');
    const tools = (
      <>
        <ActionButton action="link" icon="link">
          New password link
        </ActionButton>
        <ActionButton action="remove" look="danger" confirm={`Remove ${member.name}?`}>
          Remove
        </ActionButton>
      </>
    );
    return (
      <Page title={member.name} back={BACK} tools={tools} isNarrow>
        <MemberForm member={member} />
      </Page>
    );
  },
  actions: {
    async save(desk) {
      await desk.call('change_staff', { params: desk.params, body: detailsOf(desk) });
      return { to: list.path, notice: 'Saved.' };
    },
    link: async (desk) => (
      <InvitationPage {...(await desk.call<Invitation>('create_password_link', { params: desk.params }))} />
    ),
    async remove(desk) {
      await desk.call('remove_staff', { params: desk.params });
      return { to: list.path, notice: 'Removed, and signed out everywhere.' };
    },
  },
};

export const STAFF_SCREENS: Screen[] = [list, add, edit];
