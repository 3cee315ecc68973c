import type { JSX } from 'preact';
import type { AdminScope } from '../../identity/admin-keys.ts';
import type { Desk, Screen } from '../desk.ts';
import { ActionButton, Checks, Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Copyable, Empty, LinkButton, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { moment } from '../ui/words.ts';

const SCOPE_NAMES: Record<AdminScope, string> = {
  catalog: 'Products, stock and stores',
  orders: 'Orders and picking',
  hand_off: 'Carts that are sent to your own checkout',
  shoppers: "Shoppers' accounts",
  settings: 'Settings and activity',
  staff: 'Staff and keys, and so everything',
};

type Key = { id: string; name: string; scopes: string[]; created_at: string };

async function keysPage(desk: Desk, secret?: string): Promise<JSX.Element> {
  const { keys } = await desk.call<{ keys: Key[] }>('list_admin_keys');
  const revoke = ({ id, name }: Key): JSX.Element => (
    <ActionButton action="revoke" subject={id} confirm={`Revoke "${name}"? What uses it stops working at once.`}>
      Revoke
    </ActionButton>
  );
  return (
    <Page
      title="API keys"
      lead="For your own systems, such as a till that sends stock. Agents need none."
      tools={
        <LinkButton href="/admin/api/openapi.json" icon="braces">
          API description
        </LinkButton>
      }
    >
      {secret && (
        <Card title="Copy your new key now" lead="It is not shown again.">
          <Copyable label="the key" text={secret} />
        </Card>
      )}
      <Card>
        <Table
          rows={keys}
          columns={[
            ['Key', ({ name, id }) => <Titled title={name}>{id}</Titled>],
            ['Scopes', ({ scopes }) => scopes.join(', ')],
            ['Created', ({ created_at }) => moment(desk.shop, created_at)],
            ['Actions', revoke, 'tools'],
          ]}
          empty={<Empty icon="key-round" title="No keys yet" />}
        />
      </Card>
      <Card title="Create a key">
        <Form action="create">
          <div class="fields">
            <Input name="name" label="What it is for" placeholder="Nightly stock feed" required />
            <Checks name="scopes" label="What it may read and change" options={Object.entries(SCOPE_NAMES)} />
          </div>
          <Submit>Create key</Submit>
        </Form>
      </Card>
    </Page>
  );
}

export const KEYS_SCREEN: Screen = {
  path: '/admin/keys',
  show: (desk) => keysPage(desk),
  actions: {
    async create(desk) {
      const body = { name: desk.form.text('name'), scopes: desk.form.all('scopes') };
      return keysPage(desk, (await desk.call<{ secret: string }>('create_admin_key', { body })).secret);
    },
    async revoke(desk) {
      await desk.call('revoke_admin_key', { params: { id: desk.form.raw('subject') } });
      return { notice: 'The key has been revoked.' };
    },
  },
};
