import type { JSX } from 'preact';
import type { Download } from '../../admin/route.ts';
import { UserError } from '../../errors.ts';
import type { ImportRecord } from '../../importing/history.ts';
import type { Preview } from '../../importing/preview.ts';
import { IMPORT_KINDS, type ImportKind } from '../../importing/report.ts';
import type { Upload } from '../../importing/uploads.ts';
import { ENCODINGS } from '../../settings/feeds.ts';
import { type Desk, linkTo, type Screen, useDesk } from '../desk.ts';
import { Check, Filters, Form, type Options, Select, Submit } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Card, Empty, LinkButton, Notice, Pager, Tabs, Titled } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inWords, moment, storeOptions } from '../ui/words.ts';
import { IMPORT_PATH, type Plan, previewOf, Steps, startImport } from './plan.tsx';
import { ImportStatus } from './report.tsx';

const ABOUT: Record<ImportKind, string> = {
  products: 'A row for each product, with a code, a name and a price. An export from your till will do.',
  inventory: "A row for each product at each store, with that store's stock or price. One store needs no such file.",
  stores: 'A row for each store, with a code and a name. An export from Google Business Profile will do.',
};

const kindOf = ({ query }: Desk): ImportKind => IMPORT_KINDS.find((kind) => kind === query.kind) ?? 'products';

const start: Screen = {
  path: IMPORT_PATH,
  async show(desk) {
    const kind = kindOf(desk);
    type Listed = { imports: ImportRecord[]; has_more: boolean };
    const { imports, has_more } = await desk.call<Listed>('list_imports', { query: { before: desk.query.after } });
    return (
      <Page
        title="Import"
        lead="You see what a file would change before anything does."
        tools={
          <LinkButton href={`${IMPORT_PATH}/feeds`} icon="calendar-sync">
            Scheduled feeds
          </LinkButton>
        }
      >
        <Tabs name="kind" tabs={{ products: 'Products', inventory: 'Stock by store', stores: 'Stores' }} isMain />
        <Card>
          <label class="dropzone">
            <input type="file" data-to={linkTo(IMPORT_PATH, { kind })} />
            <Empty icon="file-up" title="Choose a spreadsheet or a feed, or drop it here">
              {ABOUT[kind]}
            </Empty>
            <span role="status" />
          </label>
          <div class="row">
            <LinkButton href={`/admin/download/template/${kind}`} icon="file-spreadsheet" look="small">
              Get a template
            </LinkButton>
            <LinkButton href={`/admin/download/current/${kind}`} icon="download" look="small">
              Download what you have now
            </LinkButton>
          </div>
        </Card>
        <Card title="Recent imports">
          <Table
            rows={imports}
            columns={[
              [
                'File',
                ({ id, source, kind, actor }) => (
                  <Titled title={source} href={`${IMPORT_PATH}/runs/${id}`}>
                    {inWords(kind)} · {actor}
                  </Titled>
                ),
              ],
              ['Status', (record) => <ImportStatus record={record} />],
              ['Rows', ({ report }) => report?.rows.toLocaleString('en'), 'number'],
              ['When', ({ started_at }) => moment(desk.shop, started_at), 'number'],
            ]}
            empty={<Empty icon="clock" title="None in the last 30 days" />}
          />
        </Card>
        <Pager next={has_more ? imports.at(-1)?.id : undefined} />
      </Page>
    );
  },
  async receive(desk) {
    const { id } = await desk.call<Upload>('upload_file', {
      query: { name: desk.query.name },
      upload: desk.request.raw,
    });
    return { to: linkTo(`${IMPORT_PATH}/files/${id}`, { kind: kindOf(desk) }) };
  },
};

const download: Screen = {
  path: '/admin/download/:what/:kind',
  show: (desk) =>
    desk.call<Download>(desk.params.what === 'template' ? 'get_template' : 'export_file', { params: desk.params }),
};

function Matching({ preview: { kind, columns, fields, missing } }: { preview: Preview }): JSX.Element {
  const { query, shop, fault } = useDesk();
  const options: Options = [
    ['', 'Leave it out'],
    ...fields.map(({ name, description }) => [name, description] as const),
  ];
  const chosen = query.fields?.split(' ');
  const lacking = fields.filter(({ name }) => missing.includes(name)).map(({ description }) => description);
  const told = (choices: Record<string, string>): Options => Object.entries({ '': 'Tell from the file', ...choices });
  return (
    <Form action="check">
      {lacking.length > 0 && !fault && !chosen && (
        <Notice tone="warn">Say which column holds: {lacking.join('; ')}.</Notice>
      )}
      <Card>
        <Table
          rows={columns.map((column, place) => ({ ...column, place }))}
          columns={[
            ['In your file', ({ header, samples }) => <Titled title={header}>{samples.join(' · ') || 'Empty'}</Titled>],
            [
              'Is read as',
              ({ header, field, place }) => (
                <Select
                  name={`column${place}`}
                  label={header}
                  options={options}
                  value={chosen?.[place] ?? field ?? ''}
                />
              ),
            ],
            ['Match', ({ source }) => source === 'suggested' && <Badge tone="warn">A guess</Badge>, 'tools'],
          ]}
        />
      </Card>
      <Card title="How to read it">
        <div class="fields">
          <Check
            name="delta"
            label="This file has only some rows"
            hint="Otherwise, what is missing from it is withdrawn."
            isOn={Boolean(query.delta)}
          />
          {kind === 'inventory' && (
            <Select
              name="store"
              label="Store"
              options={[['', 'As in the file'], ...storeOptions(shop)]}
              value={query.store}
              isWide
            />
          )}
          <Select
            name="decimal_mark"
            label="Numbers"
            options={told({ '.': '1,234.50', ',': '1.234,50' })}
            value={query.decimal_mark}
          />
          <Select
            name="date_order"
            label="Dates"
            options={told({ mdy: 'Month first', dmy: 'Day first' })}
            value={query.date_order}
          />
        </div>
      </Card>
      <Submit>See what would change</Submit>
    </Form>
  );
}

function Unreadable({ cause }: { cause: string }): JSX.Element {
  const { query } = useDesk();
  return (
    <Card title="This file could not be read">
      <Notice tone="bad">{cause}</Notice>
      <p>If it is a text file, try another encoding. Excel on Windows saves as windows-1252.</p>
      <Filters button="Read it again">
        <input type="hidden" name="kind" value={query.kind} />
        <Select
          name="encoding"
          label="Encoding"
          options={ENCODINGS.map((name) => [name, name])}
          value={query.encoding}
        />
      </Filters>
    </Card>
  );
}

const match: Screen = {
  path: `${IMPORT_PATH}/files/:id`,
  async show(desk) {
    const content = await previewOf(desk, desk.params.id as string, desk.query).then(
      (preview) => <Matching preview={preview} />,
      (fault) => {
        if (!(fault instanceof UserError)) throw fault;
        return <Unreadable cause={fault.message} />;
      },
    );
    return (
      <Page
        title="Match the columns"
        lead="We remember this for your next file."
        back={[IMPORT_PATH, 'Import']}
        isNarrow
      >
        <Steps current={1} />
        {content}
      </Page>
    );
  },
  actions: {
    check(desk) {
      const { form, query, params } = desk;
      const plan: Plan = { kind: query.kind, encoding: query.encoding, fields: form.numbered('column').join(' ') };
      for (const name of ['delta', 'store', 'decimal_mark', 'date_order'] as const) plan[name] = form.text(name);
      return startImport(desk, params.id as string, plan, { dry_run: true });
    },
  },
};

export const IMPORT_SCREENS: Screen[] = [start, download, match];
