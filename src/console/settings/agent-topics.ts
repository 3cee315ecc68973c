import type { Platform } from '../../settings/agents.ts';
import { inWords } from '../ui/words.ts';
import type { FieldSpec } from './fields.tsx';
import type { Topic } from './topic.ts';

export const SYNONYMS: Topic = {
  slug: 'synonyms',
  title: 'Synonyms',
  icon: 'languages',
  summary: "Your shoppers' words for what you sell.",
  list: {
    path: 'synonyms',
    title: 'Synonyms',
    noun: 'synonym',
    whenEmpty: 'Common ones, such as scallion and green onion, are built in. Add your local words here.',
    describe: ([first = '', ...others]: string[]) => [first, `Also: ${others.join(', ')}`],
    bareField: 'words',
    fields: [
      {
        name: 'words',
        kind: 'lines',
        label: 'Words that mean the same',
        hint: 'Two or more, each on a line of its own.',
        required: true,
      },
    ],
  },
};

const LIMITS = {
  address: 'From one network address',
  shopper: 'For one shopper',
  platform: 'From one platform that proves who it is',
  approved_platform: 'From one approved platform',
};

export const PLATFORMS: Topic = {
  slug: 'platforms',
  title: 'Platforms',
  icon: 'bot',
  summary: 'Which agents may shop, and how fast.',
  groups: [
    {
      title: 'Who may shop',
      fields: [
        { name: 'agents.only_approved', kind: 'switch', label: 'Only platforms that I have approved' },
        { name: 'agents.require_account', kind: 'switch', label: 'Only shoppers who have linked an account' },
        { name: 'agents.require_signatures', kind: 'switch', label: 'Only requests that are signed' },
        {
          name: 'agents.allow_without_profile',
          kind: 'switch',
          label: 'Also general MCP clients, which have no UCP profile',
          hint: 'They can search and fill carts. The shopper checks out in a browser.',
        },
      ],
    },
    {
      title: 'Calls a minute',
      fields: Object.entries(LIMITS).map(
        ([name, label]): FieldSpec => ({ name: `agents.limits_per_minute.${name}`, kind: 'number', label }),
      ),
    },
  ],
  list: {
    path: 'agents.platforms',
    title: 'Listed platforms',
    noun: 'platform',
    whenEmpty: 'List a platform to approve it or to block it.',
    describe: ({ profile, status }: Platform) => [profile, inWords(status ?? 'neither approved nor blocked')],
    fields: [
      { name: 'profile', kind: 'url', label: 'URL of its UCP profile', required: true, isWide: true },
      {
        name: 'status',
        kind: 'choice',
        label: 'Standing',
        options: () => Object.entries({ '': 'Neither', approved: 'Approved', blocked: 'Blocked' }),
      },
    ],
  },
};
