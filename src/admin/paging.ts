import Type, { type TInteger, type TOptional } from 'typebox';

/** Says where a page of a list starts. */
export const LastId = Type.Optional(Type.String({ maxLength: 100, description: 'The last id of the page before.' }));

/** The route applies the default. */
export function pageSize({ usual, most }: { usual: number; most: number }): TOptional<TInteger> {
  return Type.Optional(Type.Integer({ minimum: 1, maximum: most, description: `${usual} by default.` }));
}
