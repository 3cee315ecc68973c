import { startPostgres } from './postgres.ts';

export default async function start(project) {
  const postgres = await startPostgres();
  project.provide('postgresUrl', postgres.url);
  return postgres.remove;
}
