import type { JSX } from 'preact';
import { InvalidInput } from '../../errors.ts';
import type { FeedStatus } from '../../importing/feeds.ts';
import { IMPORT_KINDS } from '../../importing/report.ts';
import type { Feed } from '../../settings/feeds.ts';
import { linkTo, type Screen, useDesk } from '../desk.ts';
import { changeSettings, readSettings } from '../settings/change.ts';
import { applyFields, type FieldSpec, Fields } from '../settings/fields.tsx';
import { ActionButton, Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, moment, storeOptions } from '../ui/words.ts';
import { IMPORT_PATH } from './plan.tsx';

const FIELDS: FieldSpec[] = [
  { name: 'url', kind: 'url', label: 'Address of the file', required: true, isWide: true },
  { name: 'kind', kind: 'choice', label: 'It holds', options: () => IMPORT_KINDS.map((kind) => [kind, inWords(kind)]) },
  { name: 'every_minutes', kind: 'number', label: 'Fetch it every (minutes)', placeholder: '60' },
  {
    name: 'store',
    kind: 'choice',
    label: 'Store',
    options: (shop) => [['', 'As in the file'], ...storeOptions(shop)],
    isWide: true,
  },
  {
    name: 'delta',
    kind: 'switch',
    label: 'It has only some rows',
    hint: 'Otherwise, what is missing from it is withdrawn.',
  },
];

function LastRun({ status, feed }: { status: FeedStatus; feed: Feed }): JSX.Element {
  const { shop } = useDesk();
  const { running, error, last_run_at, import_id } = status;
  const plan = { kind: feed.kind, store: feed.store, encoding: feed.encoding, delta: feed.delta ? 'on' : undefined };
  return (
    <div class="outcome">
      <Badge tone={error ? 'bad' : last_run_at && !running ? 'good' : 'info'}>
        {running ? 'Running' : last_run_at ? moment(shop, last_run_at) : 'Waiting'}
      </Badge>
      <small class="muted">
        {error} {import_id && <a href={linkTo(`${IMPORT_PATH}/runs/${import_id}`, plan)}>Report</a>}
      </small>
    </div>
  );
}

function Tools({ name }: FeedStatus): JSX.Element {
  return (
    <div class="row end together">
      <ActionButton action="run" subject={name}>
        Run now
      </ActionButton>
      <ActionButton action="remove" subject={name} confirm={`Stop fetching "${name}"?`}>
        Remove
      </ActionButton>
    </div>
  );
}

export const FEEDS_SCREEN: Screen = {
  path: `${IMPORT_PATH}/feeds`,
  async show(desk) {
    const { feeds } = await readSettings(desk);
    const statuses = (await desk.call<{ feeds: FeedStatus[] }>('list_feeds')).feeds.filter(({ name }) => feeds[name]);
    return (
      <Page
        title="Scheduled feeds"
        lead="Files that the shop fetches and imports by itself."
        back={[IMPORT_PATH, 'Import']}
        isNarrow
      >
        <div class="stack" data-live>
          <Card>
            <Table
              rows={statuses}
              columns={[
                [
                  'Feed',
                  ({ name, kind }) => (
                    <Titled title={name}>
                      {inWords(kind)} from {URL.parse(feeds[name]?.url ?? '')?.host}
                    </Titled>
                  ),
                ],
                ['Last run', (status) => <LastRun status={status} feed={feeds[status.name] as Feed} />],
                ['Actions', Tools, 'tools'],
              ]}
              empty={<Empty icon="calendar-sync" title="No feeds yet" />}
            />
          </Card>
        </div>
        <Card title="Add a feed" lead="Import the file once by hand first, so that its columns are known.">
          <Form action="add">
            <Input name="name" label="Name" required />
            <Fields fields={FIELDS} document={{ kind: 'products' }} />
            <Submit>Add feed</Submit>
          </Form>
        </Card>
      </Page>
    );
  },
  actions: {
    async add(desk) {
      const [name, feed] = [desk.form.text('name') ?? '', {} as Feed];
      applyFields(desk.form, FIELDS, feed);
      await changeSettings(desk, (settings) => {
        if (Object.hasOwn(settings.feeds, name)) throw new InvalidInput('$.name', 'is already that of a feed.');
        settings.feeds = { ...settings.feeds, [name]: feed };
      });
      return { notice: 'The feed has been added.' };
    },
    async run(desk) {
      await desk.call('run_feed', { params: { name: desk.form.raw('subject') } });
      return { notice: 'The feed will be fetched in a moment.' };
    },
    async remove(desk) {
      await changeSettings(desk, ({ feeds }) => delete feeds[desk.form.raw('subject')]);
      return { notice: 'The feed has been removed.' };
    },
  },
};
