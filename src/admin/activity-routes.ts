import Type from 'typebox';
import { KEPT_CALLS_OF_A_KIND } from '../activity/recorder.ts';
import { forgetEmptySearch, listCalls, listEmptySearches, readActivity } from '../activity/reports.ts';
import { ACTIVITY_DAYS } from '../activity/tables.ts';
import { TrialRequest, tryShopping } from '../agent/trial.ts';
import { pageSize } from './paging.ts';
import { type AdminRoute, adminRoute } from './route.ts';

const Limit = pageSize({ usual: 100, most: 1000 });

export const ACTIVITY_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'get_activity',
    summary: 'Counts searches, carts and orders over time, and calls by platform.',
    scope: 'settings',
    method: 'GET',
    path: '/activity',
    query: Type.Object({
      days: Type.Optional(Type.Integer({ minimum: 1, maximum: ACTIVITY_DAYS, description: '7 by default.' })),
    }),
    run: ({ services: { database, live }, query: { days = 7 } }) =>
      readActivity(database.read, days, live.current.settings.time_zone),
  }),
  adminRoute({
    name: 'list_calls',
    summary: `Lists agents' latest calls. ${KEPT_CALLS_OF_A_KIND} that succeeded are kept, and as many that failed.`,
    scope: 'settings',
    method: 'GET',
    path: '/activity/calls',
    query: Type.Object({ platform: Type.Optional(Type.String()), failed: Type.Optional(Type.Boolean()), limit: Limit }),
    run: async ({ services, query }) => ({ calls: await listCalls(services.database.read, { limit: 100, ...query }) }),
  }),
  adminRoute({
    name: 'list_empty_searches',
    summary: 'Lists the searches that found nothing, the most frequent first.',
    scope: 'settings',
    method: 'GET',
    path: '/activity/empty-searches',
    query: Type.Object({ limit: Limit }),
    run: async ({ services, query: { limit = 100 } }) => ({
      searches: await listEmptySearches(services.database.read, limit),
    }),
  }),
  adminRoute({
    name: 'dismiss_empty_search',
    summary: 'Takes a search off that list, until it finds nothing again.',
    scope: 'settings',
    method: 'DELETE',
    path: '/activity/empty-searches',
    query: Type.Object({ query: Type.String() }),
    async run({ services, query }) {
      await services.database.write((tx) => forgetEmptySearch(tx, query.query));
      return undefined;
    },
  }),
  adminRoute({
    name: 'try_shopping',
    summary: 'Fills a cart from a list as an agent does, and gives every request and reply. It orders nothing.',
    scope: 'shoppers',
    method: 'POST',
    path: '/trials',
    body: TrialRequest,
    run({ services, body, note }) {
      note(body.shopper ? 'for a shopper' : 'as a guest');
      return tryShopping(services, body);
    },
  }),
];
