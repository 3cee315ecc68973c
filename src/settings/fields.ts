import Type, { type TObject, type TProperties } from 'typebox';

/** A group of settings. A mistyped name in it is refused, and a group that is left out gets its defaults. */
export function section<Properties extends TProperties>(properties: Properties): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false, default: {} });
}

/** One entry of a list of settings. */
export function entry<Properties extends TProperties>(properties: Properties): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false });
}

export const WebUrl = Type.String({ format: 'uri', pattern: '^https?://', maxLength: 2000 });

/** In the currency's major unit, as a person writes it: 5.99. */
export const MoneyAmount = Type.Number({ minimum: 0, maximum: 1e9 });

export const Percent = Type.Number({ minimum: 0, maximum: 100 });

export const Name = Type.String({ minLength: 1, maxLength: 255 });
