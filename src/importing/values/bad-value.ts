/** Why a cell cannot be read, as the end of a sentence about it. Not an Error: a million stack traces are slow. */
export class BadValue {
  readonly cause: string;

  constructor(cause: string) {
    this.cause = cause;
  }
}

const MAX_REMEMBERED = 50_000;

/** Cells repeat a great deal, so each text is parsed once. */
export function remembering<Value>(parse: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      value = parse(text);
      known.set(text, value);
    }
    return value;
  };
}
