import { versionOf } from '../../admin/route.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Desk } from '../desk.ts';

export function readSettings(desk: Desk): Promise<Settings> {
  return desk.call<Settings>('get_settings');
}

/** Edits the settings as they are now, so that a form left open undoes nobody's change to other fields. */
export async function changeSettings(desk: Desk, edit: (settings: Settings) => void): Promise<void> {
  const settings = await readSettings(desk);
  const query = { if_version: versionOf(settings) };
  edit(settings);
  await desk.call('change_settings', { query, body: settings });
}
