import type { JSX } from 'preact';
import { InvalidInput } from '../../errors.ts';
import { hasDeliveryArea } from '../../locations/directory.ts';
import { type Store, WEEKDAYS } from '../../locations/store.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Desk, Onward, Screen } from '../desk.ts';
import { changeSettings, readSettings } from '../settings/change.ts';
import { applyFields, type FieldGroup, type FieldSpec, GroupsForm, valueAt } from '../settings/fields.tsx';
import { serviceFields, timeZoneOptions } from '../settings/shop-topics.ts';
import { ActionButton } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, LinkButton, Notice, Tabs, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords } from '../ui/words.ts';

const PATH = '/admin/stores';
const METHODS = ['pickup', 'delivery'] as const;

type Columns = Record<string, string>;

const text = (name: string, label: string, more?: Partial<FieldSpec>): FieldSpec => ({
  name,
  label,
  kind: 'text',
  ...more,
});

const GROUPS: FieldGroup[] = [
  {
    title: 'Name and address',
    fields: [
      text('business_name', 'Store name', { required: true }),
      text('primary_phone', 'Phone'),
      text('address_line_1', 'Street address'),
      text('address_line_2', 'Address line 2'),
      text('locality', 'City or town'),
      text('administrative_area', 'State or region'),
      text('postal_code', 'Postal code'),
      text('country', 'Country'),
      text('latitude', 'Latitude', { hint: 'So that agents can find the nearest store.' }),
      text('longitude', 'Longitude'),
    ],
  },
  {
    title: 'Opening hours',
    lead: 'Such as 8am-8pm. A day that is left empty, or has an x, is closed. With no hours at all, slots run from 08:00 to 20:00.',
    fields: [
      ...WEEKDAYS.map((day) => text(`${day}_hours`, inWords(day))),
      text('time_zone', 'Time zone', {
        kind: 'choice',
        options: () => [['', 'From the address'], ...timeZoneOptions()],
      }),
      text('special_hours', 'Holidays', {
        rows: 2,
        isWide: true,
        hint: 'Such as 2027-12-24: 08:00-17:00, 2027-12-25: x',
      }),
    ],
  },
  {
    title: 'Pickup and delivery area',
    fields: [
      text('pickup', 'Shoppers can collect here', {
        kind: 'choice',
        options: () => Object.entries({ yes: 'Yes', no: 'No' }),
      }),
      text('amenities', 'Amenities', { hint: 'Any of: parking, wi-fi, curbside pickup.' }),
      text('delivery_postal_codes', 'Delivers to these postal codes', {
        rows: 2,
        isWide: true,
        hint: 'With commas between them. 606* means all that start with 606.',
      }),
      text('delivery_radius', 'Or this far from the store', { hint: 'Such as 8 km or 5 mi.' }),
    ],
  },
];

const CODE: FieldGroup = {
  title: 'Store code',
  fields: [
    text('store_code', 'Code', {
      required: true,
      hint: 'As in your stock files, if you have any. It cannot be changed.',
    }),
  ],
};

const pathOf = (id: string): string => `${PATH}/edit/${encodeURIComponent(id)}`;
const readStores = async (desk: Desk): Promise<Store[]> => (await desk.call<{ stores: Store[] }>('list_stores')).stores;
const readStore = (desk: Desk): Promise<{ store: Store; columns: Columns }> =>
  desk.call('get_store', { params: desk.params });

/** Only what differs is sent, so that the record of changes says what changed. */
async function saveStore(desk: Desk, id: string, before: Columns): Promise<Onward> {
  const typed = GROUPS.flatMap(({ fields }) => fields).map(({ name }) => [name, desk.form.text(name) ?? ''] as const);
  const changed = typed.filter(([name, value]) => value !== (before[name] ?? ''));
  if (changed.length > 0) await desk.call('put_store', { params: { id }, body: Object.fromEntries(changed) });
  return { to: PATH, notice: 'The store has been saved.' };
}

function changeOwnSettings(desk: Desk, id: string, edit: (own: Settings['stores'][string]) => void): Promise<void> {
  return changeSettings(desk, (settings) => {
    const own = { ...settings.stores[id] };
    edit(own);
    settings.stores = { ...settings.stores, [id]: own };
  });
}

async function setPaused(desk: Desk, paused: true | undefined): Promise<Onward> {
  await changeOwnSettings(desk, desk.form.raw('subject'), (own) => Object.assign(own, { paused }));
  return {
    notice: paused ? 'The store takes no new orders. Those that it has stand.' : 'The store takes orders again.',
  };
}

const PAUSING = { pause: (desk: Desk) => setPaused(desk, true), resume: (desk: Desk) => setPaused(desk, undefined) };

function PauseButton({ id, isPaused }: { id: string; isPaused?: boolean }): JSX.Element {
  return (
    <ActionButton action={isPaused ? 'resume' : 'pause'} subject={id} icon={isPaused ? 'play' : 'pause'}>
      {isPaused ? 'Resume' : 'Pause'}
    </ActionButton>
  );
}

const list: Screen = {
  path: PATH,
  async show(desk) {
    const own = (await readSettings(desk)).stores;
    const add = (
      <LinkButton href={`${PATH}/new`} icon="plus" look="primary">
        Add a store
      </LinkButton>
    );
    return (
      <Page title="Stores" lead="Where shoppers collect, and where you deliver from." tools={add}>
        <Card>
          <Table
            rows={await readStores(desk)}
            columns={[
              [
                'Store',
                ({ id, name, address }) => (
                  <Titled title={name} href={pathOf(id)}>
                    {[address?.street_address, address?.address_locality].filter(Boolean).join(', ')}
                  </Titled>
                ),
              ],
              [
                'Offers',
                (store) =>
                  [store.pickup && 'Pickup', hasDeliveryArea(store) && 'Delivery'].filter(Boolean).join(', ') ||
                  'Nothing',
              ],
              [
                'Status',
                ({ id }) =>
                  own[id]?.paused ? <Badge tone="warn">Paused</Badge> : <Badge tone="good">Taking orders</Badge>,
              ],
              ['Actions', ({ id }) => <PauseButton id={id} isPaused={own[id]?.paused} />, 'tools'],
            ]}
            empty={
              <Empty icon="store" title="No stores yet">
                Add one here, or <a href="/admin/import?kind=stores">import a file</a> of many.
              </Empty>
            }
          />
        </Card>
      </Page>
    );
  },
  actions: PAUSING,
};

const add: Screen = {
  path: `${PATH}/new`,
  async show(desk) {
    const isFirst = (await readStores(desk)).length === 0;
    const { name, country } = desk.shop.settings;
    const document = { country, ...(isFirst && { store_code: 'main', business_name: name }) };
    return (
      <Page title="Add a store" lead="Only the code and the name are needed to start." back={[PATH, 'Stores']} isNarrow>
        <GroupsForm action="save" groups={[CODE, ...GROUPS]} document={document} />
      </Page>
    );
  },
  actions: {
    async save(desk) {
      const id = desk.form.text('store_code') ?? '';
      const holder = (await readStores(desk)).find((store) => store.id === id);
      if (holder) throw new InvalidInput('$.store_code', `is already the code of ${holder.name}.`);
      return saveStore(desk, id, {});
    },
  },
};

const edit: Screen = {
  path: `${PATH}/edit/:id`,
  async show(desk) {
    const [{ store, columns }, settings] = [await readStore(desk), await readSettings(desk)];
    const own = settings.stores[store.id] ?? {};
    const terms = METHODS.map((method) => ({
      title: inWords(method),
      lead: "Fill in only what differs from the shop's settings.",
      fields: serviceFields(method).map((field) => ({
        ...field,
        placeholder: String(valueAt(settings, field.name) ?? ''),
      })),
    }));
    const tools = (
      <>
        <PauseButton id={store.id} isPaused={own.paused} />
        <ActionButton action="remove" look="danger" confirm={`Remove ${store.name}?`}>
          Remove
        </ActionButton>
      </>
    );
    return (
      <Page title={store.name} lead={`Store code ${store.id}`} back={[PATH, 'Stores']} tools={tools} isNarrow>
        <Tabs name="view" tabs={{ details: 'Details', terms: 'Slots and fees' }} isMain />
        {own.paused && <Notice tone="warn">This store is paused.</Notice>}
        {desk.query.view === 'terms' ? (
          <GroupsForm action="terms" groups={terms} document={own} />
        ) : (
          <GroupsForm action="save" groups={GROUPS} document={columns} />
        )}
      </Page>
    );
  },
  actions: {
    ...PAUSING,
    save: async (desk) => saveStore(desk, desk.params.id as string, (await readStore(desk)).columns),
    async terms(desk) {
      await changeOwnSettings(desk, desk.params.id as string, (own) =>
        applyFields(desk.form, METHODS.flatMap(serviceFields), own),
      );
      return { notice: 'Saved.' };
    },
    async remove(desk) {
      await desk.call('delete_store', { params: desk.params });
      return { to: PATH, notice: 'The store has been removed.' };
    },
  },
};

export const STORE_SCREENS: Screen[] = [list, add, edit];
