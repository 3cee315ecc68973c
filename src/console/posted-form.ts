import { InvalidInput } from '../errors.ts';
import { checkJson } from '../validation.ts';

/** The fields of a posted form. A field that was left empty is `undefined`. */
export class PostedForm {
  readonly #fields: URLSearchParams;

  constructor(body: string | undefined) {
    this.#fields = new URLSearchParams(body);
    checkJson([...this.#fields]);
  }

  /** Exactly as typed, as a password must be. */
  raw(name: string): string {
    return this.#fields.get(name) ?? '';
  }

  text(name: string): string | undefined {
    return this.raw(name).replaceAll('\r\n', '\n').trim() || undefined;
  }

  all(name: string): string[] {
    return this.#fields.getAll(name);
  }

  /** The values of `name0`, `name1` and so on, in the order of the form. */
  numbered(name: string): string[] {
    return [...this.#fields].filter(([field]) => field.replace(/\d+$/, '') === name).map(([, value]) => value);
  }

  isChecked(name: string): boolean {
    return this.#fields.has(name);
  }

  /** A number field sends a decimal point, whatever the browser's language. */
  number(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!Number.isFinite(Number(text))) throw new InvalidInput(`$.${name}`, 'must be a number, such as 2 or 4.99.');
    return Number(text);
  }

  lines(name: string): string[] {
    return this.raw(name)
      .split('\n')
      .map((part) => part.trim())
      .filter(Boolean);
  }
}
