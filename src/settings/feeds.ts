import Type, { type Static } from 'typebox';
import { entry, WebUrl } from './fields.ts';

export const ENCODINGS = [
  'utf-8',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'macintosh',
  'utf-16le',
  'shift_jis',
  'gbk',
] as const;

export const Encoding = Type.Enum(ENCODINGS, { description: 'Of a text file that does not state its own.' });

const Feed = entry({
  kind: Type.Enum(['stores', 'products', 'inventory']),
  url: WebUrl,
  every_minutes: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_080, description: '60 by default.' })),
  delta: Type.Optional(Type.Boolean()),
  store: Type.Optional(Type.String({ minLength: 1, maxLength: 200 })),
  encoding: Type.Optional(Encoding),
  // The prefix keeps whoever edits the settings from having the server's other secrets sent to them.
  authorization_from: Type.Optional(
    Type.String({ pattern: '^UCP_GROCER_FEED_[A-Z0-9_]+$', description: 'The variable that holds the header.' }),
  ),
});

export type Feed = Static<typeof Feed>;

/** Files that are fetched and imported on a schedule, by name. */
export const FeedSettings = Type.Record(Type.String(), Feed, {
  default: {},
  maxProperties: 1000,
  propertyNames: { minLength: 1, maxLength: 100 },
});
