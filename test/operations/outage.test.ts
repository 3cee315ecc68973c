import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { onPostgres, storageForTest } from '../support/shop.ts';

test.runIf(onPostgres)('background jobs log an outage of the database once, and its end once', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.remove());
  const storage = await storageForTest();
  const options = { env: { UCP_GROCER_DATABASE_URL: postgres.url } };
  await storage.cli(['init', '--sandbox'], options);
  const server = await storage.serve(['--log-level', 'warn'], options);
  const logged = () => server.log().match(/(?<="msg":")[^"]*job[^"]*/g) ?? [];
  await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status, { timeout: 20_000 }).toBe(200);

  postgres.halt();
  await sleep(3000);
  postgres.start();
  await expect
    .poll(logged, { timeout: 20_000 })
    .toEqual(['Background jobs are waiting for the database.', 'Background jobs are running again.']);
  expect(server.log()).not.toContain('"stack"');
});
