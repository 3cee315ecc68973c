import Type from 'typebox';
import { AUDIT_DAYS, listChanges } from '../staff/audit.ts';
import { inBrief } from '../staff/differences.ts';
import { passwordLink } from '../staff/links.ts';
import {
  actorOf,
  addMember,
  changeMember,
  listStaff,
  readMember,
  removeMember,
  StaffDetails,
} from '../staff/members.ts';
import { LastId, pageSize } from './paging.ts';
import { type AdminRoute, adminRoute } from './route.ts';

export const STAFF_ROUTES: AdminRoute[] = [
  adminRoute({
    name: 'list_staff',
    summary: 'Lists the people who may use the console.',
    scope: 'staff',
    method: 'GET',
    path: '/staff',
    run: async ({ services }) => ({ staff: await listStaff(services.database.read) }),
  }),
  adminRoute({
    name: 'invite_staff',
    summary: 'Adds a member of staff, and gives the one-time link with which they choose a password.',
    scope: 'staff',
    method: 'POST',
    path: '/staff',
    body: StaffDetails,
    run: ({ services, body, note }) =>
      services.database.write(async (tx) => {
        const member = await addMember(tx, body);
        note(inBrief(body));
        return { member, link: await passwordLink(tx, services.url, member.id) };
      }),
  }),
  adminRoute({
    name: 'change_staff',
    summary: "Replaces a member's name, address, role and stores.",
    scope: 'staff',
    method: 'PUT',
    path: '/staff/{id}',
    body: StaffDetails,
    run({ services, params, body, note }) {
      note(inBrief(body));
      return services.database.write((tx) => changeMember(tx, params.id as string, body));
    },
  }),
  adminRoute({
    name: 'remove_staff',
    summary: 'Removes a member of staff, and signs them out everywhere.',
    scope: 'staff',
    method: 'DELETE',
    path: '/staff/{id}',
    async run({ services, params, note }) {
      note(actorOf(await services.database.write((tx) => removeMember(tx, params.id as string))));
      return undefined;
    },
  }),
  adminRoute({
    name: 'create_password_link',
    summary: 'Gives a new one-time link with which a member of staff chooses a password.',
    scope: 'staff',
    method: 'POST',
    path: '/staff/{id}/link',
    run: ({ services, params, note }) =>
      services.database.write(async (tx) => {
        const member = await readMember(tx, params.id as string);
        note(actorOf(member));
        return { member, link: await passwordLink(tx, services.url, member.id) };
      }),
  }),
  adminRoute({
    name: 'list_changes',
    summary: `Lists what staff and admin keys changed in the last ${AUDIT_DAYS} days, the newest first.`,
    scope: 'staff',
    method: 'GET',
    path: '/changes',
    query: Type.Object({
      before: LastId,
      limit: pageSize({ usual: 50, most: 500 }),
    }),
    async run({ services, query: { before, limit = 50 } }) {
      const found = await listChanges(services.database.read, before, limit + 1);
      return { changes: found.slice(0, limit), has_more: found.length > limit };
    },
  }),
];
