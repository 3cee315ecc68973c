import { NoSuchThing } from '../errors.ts';
import { listFeeds, requestRun } from '../importing/feeds.ts';
import { type AdminRoute, adminRoute, WithStatus } from './route.ts';

export const FEED_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_feeds',
    summary: 'Lists the scheduled feeds, with the last and the next run of each.',
    scope: 'catalog',
    method: 'GET',
    path: '/feeds',
    run: async ({ services: { database, live } }) => ({
      feeds: await listFeeds(database.read, live.current.settings.feeds),
    }),
  }),
  adminRoute({
    name: 'run_feed',
    summary: 'Has a feed fetched and imported within seconds, even if its file has not changed.',
    scope: 'catalog',
    method: 'POST',
    path: '/feeds/{name}/run',
    async run({ services: { database, live }, params: { name = '' } }) {
      if (!Object.hasOwn(live.current.settings.feeds, name)) throw new NoSuchThing('There is no such feed.');
      await requestRun(database, name);
      return new WithStatus(202, { name });
    },
  }),
];
