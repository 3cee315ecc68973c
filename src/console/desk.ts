import { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { type AdminCall, callRoute } from '../admin/call.ts';
import { type AdminRoute, type Download, WithStatus } from '../admin/route.ts';
import { ROUTES } from '../admin/routes.ts';
import type { UserError } from '../errors.ts';
import type { Services } from '../protocol/services.ts';
import type { Shop } from '../shop/shop.ts';
import { actorOf, type StaffMember } from '../staff/members.ts';
import { PostedForm } from './posted-form.ts';

const ROUTES_BY_NAME = new Map(ROUTES.map((route) => [route.name, route]));

/** One request to the console: who is asking, what they sent, and their way to the admin API. */
export class Desk {
  readonly services: Services;
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  /** Missing only on the screens that are open to anyone. */
  readonly member: StaffMember | undefined;
  readonly params: Record<string, string>;
  readonly query: Record<string, string | undefined>;
  readonly form: PostedForm;
  /** What the action before the redirect did. */
  notice: string | undefined;
  /** Why the posted form was refused. */
  fault: UserError | undefined;

  constructor(services: Services, reply: FastifyReply, member: StaffMember | undefined) {
    this.services = services;
    this.reply = reply;
    this.request = reply.request;
    this.member = member;
    this.params = this.request.params as Record<string, string>;
    this.query = Object.fromEntries([...this.url.searchParams].filter(([, value]) => value !== ''));
    this.form = new PostedForm(this.request.body?.toString());
  }

  get shop(): Shop {
    return this.services.live.current;
  }

  get url(): URL {
    return new URL(this.request.url, this.services.url);
  }

  /** This page's address, with some of its query changed. */
  here(changes: Record<string, string | number | undefined> = {}): string {
    return linkTo(this.url.pathname, { ...this.query, ...changes });
  }

  /** Calls a route of the admin API as the member of staff. */
  async call<Result = undefined>(name: string, given: Partial<Omit<AdminCall, 'actor'>> = {}): Promise<Result> {
    const { params = {}, query = {}, body = {}, upload = Readable.from([]) } = given;
    const result = await callRoute(this.services, ROUTES_BY_NAME.get(name) as AdminRoute, {
      actor: actorOf(this.member as StaffMember),
      params,
      // As over HTTP, what is undefined is not sent.
      ...JSON.parse(JSON.stringify({ query, body })),
      upload,
    });
    return (result instanceof WithStatus ? result.body : result) as Result;
  }
}

export const DeskContext = createContext(undefined as unknown as Desk);

export function useDesk(): Desk {
  return useContext(DeskContext);
}

export function linkTo(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given as [string, string][])}` : path;
}

/** Sends the browser on: by default, back to the page that it was on. */
export interface Onward {
  to?: string;
  notice?: string;
}

export type Answer = JSX.Element | Download | Onward;

export type Handler = (desk: Desk) => Answer | Promise<Answer>;

/** A page of the console, and what its forms do. */
export interface Screen {
  path: string;
  /** Owners, when left out. A screen for all staff must keep a picker to their own stores. */
  openTo?: 'anyone' | 'staff';
  show: Handler;
  /** By the `action` of the form. When one is refused, the page is shown again with the cause and what was typed. */
  actions?: Record<string, Handler>;
  /** Takes a file as the whole body of a PUT, left unread. */
  receive?: (desk: Desk) => Promise<Onward>;
}
