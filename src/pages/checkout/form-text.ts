/** A posted form's text fields, and what is wrong with them. */
export class FormText {
  readonly problems: Record<string, string> = {};
  readonly #fields: Record<string, string>;

  constructor(fields: Record<string, string>) {
    this.#fields = fields;
  }

  /** The trimmed text, which is empty if the field was left blank. */
  read(name: string, maxLength: number): string {
    // Browsers count a line break as one character, and send it as two.
    const text = (this.#fields[name] ?? '').replaceAll('\r\n', '\n').trim();
    if (text.length > maxLength) this.problems[name] = `Shorten this text to ${maxLength} characters.`;
    return text;
  }

  get isSound(): boolean {
    return Object.keys(this.problems).length === 0;
  }
}
