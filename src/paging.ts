import { stringify } from 'safe-stable-stringify';
import Type, { type Static } from 'typebox';
import { InvalidInput } from './errors.ts';
import { digest } from './secrets.ts';

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 100;

export const PageRequest = Type.Object({
  cursor: Type.Optional(Type.String({ maxLength: 100, description: 'From the previous page of the same search.' })),
  limit: Type.Optional(Type.Integer({ minimum: 1, description: `${DEFAULT_LIMIT} by default, ${MAX_LIMIT} at most.` })),
});

export interface Pagination {
  has_next_page: boolean;
  cursor?: string;
  total_count?: number;
}

/** One page of a search. Its cursor is tied to `search`, so that it cannot silently skip another search's results. */
export class Page {
  readonly offset: number = 0;
  readonly limit: number;
  readonly #search: unknown;

  constructor(request: Static<typeof PageRequest> | undefined, search: unknown) {
    this.#search = search;
    this.limit = Math.min(request?.limit ?? DEFAULT_LIMIT, MAX_LIMIT);
    if (!request?.cursor) return;
    this.offset = Number.parseInt(request.cursor, 10);
    if (!(this.offset > 0) || request.cursor !== this.#cursorAt(this.offset)) {
      throw new InvalidInput('$.pagination.cursor', 'is not from this search. Repeat the search without a cursor.');
    }
  }

  of<T>(all: readonly T[]): T[] {
    return all.slice(this.offset, this.offset + this.limit);
  }

  /** `total` is left out where the search stopped before it had counted every match. */
  pagination(hasMore: boolean, total?: number): Pagination {
    const cursor = hasMore ? this.#cursorAt(this.offset + this.limit) : undefined;
    return { has_next_page: hasMore, cursor, total_count: total };
  }

  #cursorAt(offset: number): string {
    return `${offset}.${digest(stringify(this.#search) ?? '').slice(0, 12)}`;
  }
}
