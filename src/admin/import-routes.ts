import { Readable } from 'node:stream';
import Type, { type Static } from 'typebox';
import { NoSuchThing, UserError } from '../errors.ts';
import { exportCsv, readTemplate } from '../importing/export.ts';
import { type ImportRecord, listImports, RecordedImport, readImport } from '../importing/history.ts';
import type { Mapping } from '../importing/mapping/columns.ts';
import { previewFile } from '../importing/preview.ts';
import { IMPORT_KINDS, type ImportKind } from '../importing/report.ts';
import type { ImportOptions } from '../importing/run.ts';
import { openUpload, saveUpload } from '../importing/uploads.ts';
import type { Services } from '../protocol/services.ts';
import { Encoding } from '../settings/feeds.ts';
import { LastId, pageSize } from './paging.ts';
import { type AdminRoute, adminRoute, Download, WithStatus } from './route.ts';
import { bytesOf } from './upload-bytes.ts';

const CSV = 'text/csv; charset=utf-8';
const PROBLEMS_IN_A_LIST = 5;
const REFUSALS: Partial<Record<ImportRecord['status'], number>> = { needs_confirmation: 409, failed: 422 };

const Kind = Type.Enum(IMPORT_KINDS);
const FileName = Type.Optional(Type.String({ maxLength: 200, description: 'Shown in the list of imports.' }));
const flag = (description: string): Type.TOptional<Type.TBoolean> => Type.Optional(Type.Boolean({ description }));

const OPTIONS = {
  delta: flag('The file lists only changes: withdraw nothing.'),
  dry_run: flag('Report what would change, and change nothing.'),
  confirm: flag('Apply a file that looks cut short or implausible.'),
  accept_mapping: flag('Read unknown headers as the fields that they suggest, and save that.'),
  store: Type.Optional(Type.String({ maxLength: 200, description: 'The store of a file with no store column.' })),
  encoding: Type.Optional(Encoding),
  decimal_mark: Type.Optional(Type.Enum(['.', ','])),
  date_order: Type.Optional(Type.Enum(['mdy', 'dmy'])),
  add_check_digits: flag('Whether the barcodes lack their check digits. Told from the file by default.'),
};

// A mistyped dry_run or delta must not pass for a complete import.
const STRICT = { additionalProperties: false };

function optionsOf(kind: ImportKind, given: Static<Type.TObject<typeof OPTIONS>>): ImportOptions {
  return { ...given, kind, dryRun: given.dry_run, acceptSuggestions: given.accept_mapping };
}

function kindIn({ kind }: Record<string, string>): ImportKind {
  const found = IMPORT_KINDS.find((known) => known === kind);
  if (!found) throw new NoSuchThing(`There is no such kind of file. Use one of: ${IMPORT_KINDS.join(', ')}.`);
  return found;
}

async function runAndShow({ live }: Services, recorded: RecordedImport): Promise<ImportRecord> {
  await recorded.run();
  await live.refresh();
  return recorded.record;
}

export const IMPORT_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'import_file',
    summary: 'Imports the body as stores, products or inventory. 409 needs confirming; 422 had no good row.',
    scope: 'catalog',
    method: 'POST',
    path: '/imports/{kind}',
    query: Type.Object({ name: FileName, ...OPTIONS }, STRICT),
    takesUpload: true,
    async run({ services, actor, params, query, upload }) {
      const request = { ...optionsOf(kindIn(params), query), content: bytesOf(upload) };
      const origin = { source: query.name ?? 'admin API', actor };
      const record = await runAndShow(services, new RecordedImport(services.database, request, origin));
      return new WithStatus(REFUSALS[record.status] ?? 200, record);
    },
  }),
  adminRoute({
    name: 'upload_file',
    summary: 'Keeps the body for a day, to be previewed and imported.',
    scope: 'catalog',
    method: 'POST',
    path: '/uploads',
    query: Type.Object({ name: FileName }),
    takesUpload: true,
    run: async ({ services, query, upload }) =>
      new WithStatus(201, await saveUpload(services.database, query.name ?? 'upload', bytesOf(upload))),
  }),
  adminRoute({
    name: 'preview_upload',
    summary:
      "Gives an upload's columns, with sample values and the field that each would be read as. It guesses the kind.",
    scope: 'catalog',
    method: 'GET',
    path: '/uploads/{id}/preview',
    query: Type.Object({ kind: Type.Optional(Kind), encoding: OPTIONS.encoding, delta: OPTIONS.delta }, STRICT),
    async run({ services: { database }, params, query }) {
      const { content } = await openUpload(database.read, params.id as string);
      return previewFile(database, content, query);
    },
  }),
  adminRoute({
    name: 'import_upload',
    summary: 'Imports an upload, or tries it with dry_run. The mapping of an import that is applied is saved.',
    scope: 'catalog',
    method: 'POST',
    path: '/uploads/{id}/import',
    body: Type.Object(
      {
        kind: Kind,
        columns: Type.Optional(
          Type.Record(Type.String(), Type.Union([Type.String(), Type.Null()]), {
            maxProperties: 1000,
            description: 'The field of each header. null ignores the column.',
          }),
        ),
        background: flag('Answer 202 at once. Follow the import with get_import.'),
        ...OPTIONS,
      },
      STRICT,
    ),
    async run({ services, actor, params, body, note }) {
      const upload_id = params.id as string;
      const { name, content } = await openUpload(services.database.read, upload_id);
      const request = { ...optionsOf(body.kind, body), columns: body.columns as Mapping['columns'], content };
      const recorded = new RecordedImport(services.database, request, { source: name, actor, upload_id });
      note(`${body.dry_run ? 'dry run of ' : ''}${body.kind} from ${name}`);
      if (!body.background) return runAndShow(services, recorded);
      await recorded.save();
      runAndShow(services, recorded).catch((error) => {
        if (!(error instanceof UserError)) services.log.error({ err: error }, 'An import was interrupted.');
      });
      return new WithStatus(202, recorded.record);
    },
  }),
  adminRoute({
    name: 'list_imports',
    summary: 'Lists the imports of the last 30 days, the latest first, each with its first few problems.',
    scope: 'catalog',
    method: 'GET',
    path: '/imports',
    query: Type.Object({
      before: LastId,
      limit: pageSize({ usual: 20, most: 100 }),
    }),
    async run({ services, query: { before, limit = 20 } }) {
      const found = await listImports(services.database.read, limit + 1, before);
      for (const { report } of found) report?.problems.splice(PROBLEMS_IN_A_LIST);
      return { imports: found.slice(0, limit), has_more: found.length > limit };
    },
  }),
  adminRoute({
    name: 'get_import',
    summary: "Gives an import's progress, and its report once it has ended.",
    scope: 'catalog',
    method: 'GET',
    path: '/imports/{id}',
    async run({ services, params }) {
      const record = await readImport(services.database.read, params.id as string);
      // Whoever is told that it is applied looks at the catalog next.
      if (record.status === 'applied') await services.live.refresh();
      return record;
    },
  }),
  adminRoute({
    name: 'export_file',
    summary: 'Gives the stores, products or inventory as CSV that imports again unchanged.',
    scope: 'catalog',
    method: 'GET',
    path: '/exports/{kind}',
    run: async ({ services, params }) =>
      new Download(`${kindIn(params)}.csv`, CSV, Readable.from(exportCsv(services.database.read, kindIn(params)))),
  }),
  adminRoute({
    name: 'get_template',
    summary: 'Gives a file of stores, products or inventory to fill in.',
    scope: 'catalog',
    method: 'GET',
    path: '/templates/{kind}',
    run: async ({ params }) => new Download(`${kindIn(params)}.csv`, CSV, await readTemplate(kindIn(params))),
  }),
];
