import type { JSX } from 'preact';
import { InvalidInput, NoSuchThing } from '../../errors.ts';
import { digest } from '../../secrets.ts';
import type { Settings } from '../../settings/schema.ts';
import { type Screen, useDesk } from '../desk.ts';
import { ActionButton, Filters, Form, Input, Submit } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { Page } from '../ui/page.tsx';
import { Card, Empty, LinkButton, Pager, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { PLATFORMS, SYNONYMS } from './agent-topics.ts';
import { changeSettings, readSettings } from './change.ts';
import { applyFields, Fields, GroupsForm, valueAt } from './fields.tsx';
import { CODES, OFFERS, TAX } from './price-topics.ts';
import { CHECKOUT, POLICIES, SHOP, SLOTS } from './shop-topics.ts';
import type { EntryList, Topic } from './topic.ts';

const TOPICS = [SHOP, SLOTS, CHECKOUT, TAX, OFFERS, CODES, POLICIES, SYNONYMS, PLATFORMS];
const PAGE_SIZE = 50;

const pathOf = ({ slug }: Topic): string => `/admin/settings/${slug}`;
const entriesOf = (settings: Settings, list: EntryList): object[] => valueAt(settings, list.path) as object[];

/** An entry is addressed by its content, so that a stale page cannot change the one that has taken its place. */
const keyOf = (entry: object): string => digest(JSON.stringify(entry)).slice(0, 16);

function indexOf(entries: object[], key: string | undefined): number {
  const index = entries.findIndex((entry) => keyOf(entry) === key);
  if (index < 0)
    throw new NoSuchThing('This entry has been changed or removed meanwhile. Open it from the list again.');
  return index;
}

const overview: Screen = {
  path: '/admin/settings',
  show: () => (
    <Page title="Settings" lead="A change reaches agents at once.">
      <div class="topics">
        {TOPICS.map((topic) => (
          <a class="card titled" href={pathOf(topic)}>
            <span class="tile">
              <Icon name={topic.icon} />
            </span>
            <Titled title={topic.title}>{topic.summary}</Titled>
          </a>
        ))}
      </div>
    </Page>
  ),
};

function Entries({ topic, list, entries }: { topic: Topic; list: EntryList; entries: object[] }): JSX.Element {
  const { shop, query } = useDesk();
  const wanted = query.q?.toLowerCase();
  const found = wanted ? entries.filter((entry) => JSON.stringify(entry).toLowerCase().includes(wanted)) : entries;
  const start = Number(query.after) || 0;
  const rows = found.slice(start, start + PAGE_SIZE).map((entry) => {
    const [title, detail] = list.describe(entry as never, shop);
    return { title, detail, href: `${pathOf(topic)}/${keyOf(entry)}` };
  });
  const add = (
    <LinkButton href={`${pathOf(topic)}/new`} icon="plus" look="primary">
      Add {list.noun}
    </LinkButton>
  );
  return (
    <>
      <Card title={list.title} tools={add}>
        {entries.length > PAGE_SIZE && (
          <Filters>
            <Input name="q" label="Search" type="search" placeholder="Search" value={query.q} />
          </Filters>
        )}
        <Table
          rows={rows}
          columns={[
            [
              'Name',
              ({ title, detail, href }) => (
                <Titled title={title} href={href}>
                  {detail}
                </Titled>
              ),
            ],
            [
              'Actions',
              ({ href }) => (
                <LinkButton href={href} look="small">
                  Edit
                </LinkButton>
              ),
              'tools',
            ],
          ]}
          empty={
            <Empty icon={topic.icon} title={wanted ? 'None found' : 'None yet'}>
              {!wanted && list.whenEmpty}
            </Empty>
          }
        />
      </Card>
      <Pager next={found.length > start + PAGE_SIZE ? start + PAGE_SIZE : undefined} />
    </>
  );
}

function topicScreen(topic: Topic): Screen {
  const { title, summary, groups = [], list } = topic;
  const fields = groups.flatMap((group) => group.fields);
  return {
    path: pathOf(topic),
    async show(desk) {
      const settings = await readSettings(desk);
      return (
        <Page title={title} lead={summary} back={[overview.path, 'Settings']} isNarrow>
          {list && <Entries topic={topic} list={list} entries={entriesOf(settings, list)} />}
          {groups.length > 0 && <GroupsForm action="save" groups={groups} document={settings} />}
        </Page>
      );
    },
    actions: {
      async save(desk) {
        await changeSettings(desk, (settings) => applyFields(desk.form, fields, settings));
        return { notice: 'Saved.' };
      },
    },
  };
}

function entryScreen(topic: Topic, list: EntryList): Screen {
  const { noun, fields, bareField } = list;
  const toDocument = (entry: object | undefined): object => (bareField ? { [bareField]: entry } : { ...entry });
  return {
    path: `${pathOf(topic)}/:key`,
    async show(desk) {
      const entries = entriesOf(await readSettings(desk), list);
      const entry = desk.params.key === 'new' ? undefined : entries[indexOf(entries, desk.params.key)];
      const remove = entry && (
        <ActionButton action="remove" look="danger" confirm={`Remove this ${noun}?`}>
          Remove
        </ActionButton>
      );
      return (
        <Page title={`${entry ? 'Edit' : 'Add'} ${noun}`} back={[pathOf(topic), topic.title]} tools={remove} isNarrow>
          <Card>
            <Form action="save">
              <Fields fields={fields} document={toDocument(entry ?? list.blank?.(desk.shop))} />
              <Submit>Save</Submit>
            </Form>
          </Card>
        </Page>
      );
    },
    actions: {
      async save(desk) {
        await changeSettings(desk, (settings) => {
          const entries = entriesOf(settings, list);
          const index = desk.params.key === 'new' ? entries.length : indexOf(entries, desk.params.key);
          const document = toDocument(entries[index]);
          applyFields(desk.form, fields, document);
          entries[index] = bareField ? (valueAt(document, bareField) as object) : document;
        }).catch((fault) => {
          const isOfWholeEntry =
            fault instanceof InvalidInput && /^\[\d+\]$/.test(fault.path.slice(list.path.length + 2));
          throw isOfWholeEntry ? new InvalidInput(`$.${bareField ?? `the_${noun}`}`, fault.problem) : fault;
        });
        return { to: pathOf(topic), notice: 'Saved.' };
      },
      async remove(desk) {
        await changeSettings(desk, (settings) => {
          const entries = entriesOf(settings, list);
          entries.splice(indexOf(entries, desk.params.key), 1);
        });
        return { to: pathOf(topic), notice: 'Removed.' };
      },
    },
  };
}

export const SETTINGS_SCREENS: Screen[] = [
  overview,
  ...TOPICS.map(topicScreen),
  ...TOPICS.flatMap((topic) => (topic.list ? [entryScreen(topic, topic.list)] : [])),
];
