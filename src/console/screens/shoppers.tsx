import type { Download } from '../../admin/route.ts';
import type { ShopperAccount, ShopperList } from '../../admin/shopper-routes.ts';
import type { Screen } from '../desk.ts';
import { ActionButton, Check, Filters, Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, Facts, LinkButton, Pager, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { moment, personName, storeName } from '../ui/words.ts';

const PATH = '/admin/shoppers';

const list: Screen = {
  path: PATH,
  async show(desk) {
    const { email, after } = desk.query;
    const { shoppers, has_more } = await desk.call<ShopperList>('list_shoppers', {
      query: { email, after, limit: 50 },
    });
    return (
      <Page title="Shoppers" lead="Those who have an account. Guests appear only on their orders.">
        <Filters>
          <Input name="email" label="E-mail address" placeholder="Whole e-mail address" type="search" value={email} />
        </Filters>
        <Card>
          <Table
            rows={shoppers}
            columns={[
              [
                'Shopper',
                (shopper) => (
                  <Titled title={personName(shopper)} href={`${PATH}/${shopper.id}`}>
                    {personName(shopper) !== shopper.email && shopper.email}
                  </Titled>
                ),
              ],
              ['Membership', ({ is_member }) => is_member && <Badge tone="good">Member</Badge>],
              ['Saved addresses', ({ addresses = [] }) => addresses.length, 'number'],
            ]}
            empty={<Empty icon="user-round" title={email ? 'Nobody has that address' : 'Nobody has an account yet'} />}
          />
        </Card>
        <Pager next={has_more ? shoppers.at(-1)?.id : undefined} />
      </Page>
    );
  },
};

const detail: Screen = {
  path: `${PATH}/:id`,
  async show(desk) {
    const { shop, params } = desk;
    const shopper = await desk.call<ShopperAccount>('get_shopper', { params });
    const { email, phone, addresses, stores, agents, is_member, member_number } = shopper;
    const tools = (
      <>
        <LinkButton href={`${PATH}/${shopper.id}/data`} icon="download">
          Their data
        </LinkButton>
        <ActionButton action="delete" look="danger" confirm="Delete this account and its personal data, for good?">
          Delete
        </ActionButton>
      </>
    );
    return (
      <Page title={personName(shopper)} back={[PATH, 'Shoppers']} tools={tools} isNarrow>
        <Card>
          <Facts
            facts={{
              'E-mail': email ?? 'None',
              Phone: phone,
              'Saved addresses': addresses?.map(({ name }) => name).join(', '),
              'Saved stores': stores?.map(({ id }) => storeName(shop, id)).join(', '),
            }}
          />
        </Card>
        <Card title={shop.settings.loyalty.name}>
          <Form action="membership">
            <div class="fields">
              <Check name="is_member" label="Gets member prices" isOn={is_member} />
              <Input name="member_number" label="Member number" value={member_number ?? undefined} />
            </div>
            <Submit>Save</Submit>
          </Form>
        </Card>
        <Card title="Linked agents" tools={<ActionButton action="unlink">Unlink all and sign out</ActionButton>}>
          {agents.map(({ name, linked_at }) => (
            <Titled title={name}>Linked: {moment(shop, linked_at)}</Titled>
          ))}
          {agents.length === 0 && <p class="muted">None.</p>}
        </Card>
      </Page>
    );
  },
  actions: {
    async membership(desk) {
      const body = {
        is_member: desk.form.isChecked('is_member'),
        member_number: desk.form.text('member_number') ?? '',
      };
      await desk.call('update_shopper', { params: desk.params, body });
      return { notice: 'Saved.' };
    },
    async unlink(desk) {
      await desk.call('end_shopper_access', { params: desk.params });
      return { notice: 'They are signed out everywhere, and no agent can act for them.' };
    },
    async delete(desk) {
      await desk.call('delete_shopper', { params: desk.params });
      return { to: PATH, notice: 'The account has been deleted.' };
    },
  },
};

const data: Screen = {
  path: `${PATH}/:id/data`,
  show: (desk) => desk.call<Download>('export_shopper', { params: desk.params }),
};

export const SHOPPER_SCREENS: Screen[] = [list, detail, data];
