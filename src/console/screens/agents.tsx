import type { JSX } from 'preact';
import type { Activity, AgentCall, EmptySearch } from '../../activity/reports.ts';
import { SUCCESSES } from '../../activity/tables.ts';
import { InvalidInput } from '../../errors.ts';
import { Till } from '../../pricing/till.ts';
import type { Shop } from '../../shop/shop.ts';
import type { UndeliveredWebhook } from '../../webhooks/undelivered.ts';
import { type Desk, linkTo, type Screen } from '../desk.ts';
import { changeSettings } from '../settings/change.ts';
import { ActivityCharts } from '../ui/chart.tsx';
import { ActionButton, Form, Input, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, LinkButton, Pager, Tabs, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { milliseconds, moment } from '../ui/words.ts';
import { CAUSES } from './outcomes.ts';

const PATH = '/admin/agents';
const MAX_NAME_LENGTH = 100;

async function overview(desk: Desk): Promise<JSX.Element> {
  const activity = await desk.call<Activity>('get_activity', { query: { days: desk.query.days?.slice(0, -1) } });
  const callsOf = (platform: string): string => linkTo(PATH, { view: 'calls', platform });
  return (
    <>
      <Tabs name="days" tabs={{ '7d': '7 days', '30d': '30 days', '1d': '24 hours' }} />
      <ActivityCharts activity={activity} />
      <Card title="Platforms">
        <Table
          rows={activity.platforms}
          columns={[
            ['Platform', ({ platform }) => <Titled title={platform} href={callsOf(platform)} />],
            ['Calls', ({ calls }) => calls.toLocaleString('en'), 'number'],
            ['Failed', ({ failures }) => failures.toLocaleString('en'), 'number'],
            ['Mean time', ({ mean_ms }) => milliseconds(mean_ms), 'number'],
          ]}
          empty={<Empty icon="bot" title="No agent has called in this time" />}
        />
      </Card>
    </>
  );
}

function CallOutcome({ outcome, path }: AgentCall): JSX.Element {
  return (
    <div class="outcome">
      <Badge tone={SUCCESSES.includes(outcome) ? 'good' : 'bad'}>{outcome}</Badge>
      <small class="muted">
        {CAUSES[outcome]} {path && <code>{path}</code>}
      </small>
    </div>
  );
}

async function recentCalls(desk: Desk, failed?: true): Promise<JSX.Element> {
  const { platform } = desk.query;
  const { calls } = await desk.call<{ calls: AgentCall[] }>('list_calls', { query: { platform, failed } });
  const everyPlatform = (
    <LinkButton href={desk.here({ platform: undefined })} look="small">
      All platforms
    </LinkButton>
  );
  return (
    <div class="stack" data-live>
      <Card title={platform} tools={everyPlatform}>
        <Table
          rows={calls}
          columns={[
            [
              'Call',
              (call) => (
                <Titled title={call.operation}>
                  {call.platform}
                  {call.verified && ' (verified)'} · {call.transport}
                </Titled>
              ),
            ],
            ['Outcome', CallOutcome],
            ['Took', ({ ms }) => milliseconds(ms), 'number'],
            ['When', ({ at }) => moment(desk.shop, at, 'HH:mm:ss'), 'number'],
          ]}
          empty={<Empty icon="activity" title={failed ? 'No call has failed lately' : 'No calls yet'} />}
        />
      </Card>
    </div>
  );
}

function SynonymForm({ query }: EmptySearch): JSX.Element {
  return (
    <div class="row end">
      <Form action="synonym" subject={query} class="row together">
        <Input name="means" label={`What you call ${query}`} placeholder="What you call it" required />
        <Submit look="small">Add synonym</Submit>
      </Form>
      <ActionButton action="dismiss" subject={query} look="quiet">
        Dismiss
      </ActionButton>
    </div>
  );
}

async function emptySearches(desk: Desk): Promise<JSX.Element> {
  const { searches } = await desk.call<{ searches: EmptySearch[] }>('list_empty_searches');
  return (
    <Card title="Searches that found nothing" lead="If you sell it under another name, say which.">
      <Table
        rows={searches}
        columns={[
          ['Search', ({ query, last_at }) => <Titled title={query}>{moment(desk.shop, last_at)}</Titled>],
          ['Times', (search) => search.searches.toLocaleString('en'), 'number'],
          ['Actions', SynonymForm, 'tools'],
        ]}
        empty={<Empty icon="search-check" title="None so far" />}
      />
    </Card>
  );
}

async function webhooks(desk: Desk): Promise<JSX.Element> {
  type Listed = { webhooks: UndeliveredWebhook[]; has_more: boolean };
  const page = await desk.call<Listed>('list_webhooks', { query: { after: desk.query.after } });
  const state = ({ status, attempts, last_error, next_attempt_at }: UndeliveredWebhook): JSX.Element => (
    <div class="outcome">
      <Badge tone={status === 'failed' ? 'bad' : 'warn'}>{status === 'failed' ? 'Given up' : 'Waiting'}</Badge>
      <small class="muted">
        {attempts > 0 && `Attempt ${attempts}: ${last_error} `}
        {next_attempt_at && `Next: ${moment(desk.shop, next_attempt_at)}.`}
      </small>
    </div>
  );
  return (
    <>
      <Card title="Order updates that have not arrived" lead="Each is tried again for three days.">
        <Table
          rows={page.webhooks}
          columns={[
            [
              'Receiver',
              ({ url, order_id, created_at }) => (
                <Titled title={URL.parse(url)?.host ?? url}>
                  <a href={`/admin/orders/${order_id}`}>The order</a> as of {moment(desk.shop, created_at)}
                </Titled>
              ),
            ],
            ['State', state],
            [
              'Actions',
              ({ id }) => (
                <ActionButton action="retry" subject={id} icon="rotate-cw">
                  Retry
                </ActionButton>
              ),
              'tools',
            ],
          ]}
          empty={<Empty icon="webhook" title="Nothing is waiting" />}
        />
      </Card>
      <Pager next={page.has_more ? page.webhooks.at(-1)?.id : undefined} />
    </>
  );
}

const VIEWS = [
  { name: 'overview', label: 'Overview', show: overview },
  { name: 'calls', label: 'Calls', show: (desk: Desk) => recentCalls(desk) },
  { name: 'failures', label: 'Failures', show: (desk: Desk) => recentCalls(desk, true) },
  { name: 'searches', label: 'Not found', show: emptySearches },
  { name: 'webhooks', label: 'Webhooks', show: webhooks },
] as const;

function findsSomething({ catalog, stores, search }: Shop, query: string): boolean {
  return stores.all.some(({ id }) => {
    const till = new Till(catalog, { storeId: id, method: 'pickup', isMember: false, now: Date.now() });
    return search.search(query, { till, count: 1 }).length > 0;
  });
}

export const AGENTS_SCREEN: Screen = {
  path: PATH,
  show: async (desk) => (
    <Page title="Activity" lead="What agents do in your shop. Nothing here says who the shopper was.">
      <Tabs name="view" tabs={Object.fromEntries(VIEWS.map(({ name, label }) => [name, label]))} isMain />
      {await (VIEWS.find(({ name }) => name === desk.query.view) ?? VIEWS[0]).show(desk)}
    </Page>
  ),
  actions: {
    async synonym(desk) {
      const [query, means] = [desk.form.raw('subject'), desk.form.text('means')];
      if (!means) throw new InvalidInput('$.means', 'is required.');
      if (means.length > MAX_NAME_LENGTH) throw new InvalidInput('$.means', 'is too long for a name.');
      if (!findsSomething(desk.shop, means)) throw new InvalidInput('$.means', 'finds nothing in your shop either.');
      await changeSettings(desk, ({ synonyms }) => synonyms.push([query, means]));
      await desk.call('dismiss_empty_search', { query: { query } });
      return { notice: `"${query}" now finds what "${means}" finds.` };
    },
    async dismiss(desk) {
      await desk.call('dismiss_empty_search', { query: { query: desk.form.raw('subject') } });
      return {};
    },
    async retry(desk) {
      await desk.call('retry_webhook', { params: { id: desk.form.raw('subject') } });
      return { notice: 'It is being sent again.' };
    },
  },
};
