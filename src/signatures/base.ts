import { type InnerList, isInnerList, parseDictionary, serializeInnerList, serializeItem } from 'structured-headers';

/** What a signature can cover of a request, which has the first three, or of a response, which has `status`. */
export interface SignedMessage {
  method?: string;
  /** The scheme and host, in normal form and with no trailing slash. */
  origin?: string;
  /** The path and query, as sent. */
  target?: string;
  status?: number;
  /** By lower-case name. */
  headers: Record<string, string | string[] | undefined>;
}

export interface Component {
  name: string;
  /** Set where only this member of a dictionary header is covered. */
  key?: string;
}

/** The message lacks a component that a signature names, or we cannot derive it. */
export class MissingComponent extends Error {}

const DERIVED = new Map<string, (message: SignedMessage) => string | undefined>([
  ['@method', ({ method }) => method],
  ['@authority', ({ origin }) => origin?.slice(origin.indexOf('//') + 2)],
  ['@scheme', ({ origin }) => origin?.slice(0, origin.indexOf(':'))],
  ['@target-uri', ({ origin, target }) => origin && origin + target],
  ['@request-target', ({ target }) => target],
  ['@path', ({ target }) => target?.split('?', 1)[0]],
  ['@query', ({ target }) => target && (target.includes('?') ? target.slice(target.indexOf('?')) : '?')],
  ['@status', ({ status }) => status?.toString()],
]);

/** The components and parameters of one signature, from which RFC 9421 section 2.5 builds the bytes that are signed. */
export class Coverage {
  readonly components: (Component & { identifier: string; isSupported: boolean })[];
  /** As it stands in `Signature-Input`, after the label. */
  readonly text: string;

  constructor(list: InnerList) {
    this.text = serializeInnerList(list);
    this.components = list[0].map(([name, parameters]) => {
      const key = parameters.get('key');
      const isMember = typeof key === 'string';
      return {
        name: String(name),
        key: isMember ? key : undefined,
        identifier: serializeItem(name, parameters),
        isSupported: typeof name === 'string' && parameters.size === Number(isMember),
      };
    });
  }

  baseOf(message: SignedMessage): Buffer {
    let base = '';
    for (const component of this.components) {
      const value = component.isSupported ? componentValue(message, component) : undefined;
      if (value === undefined) throw new MissingComponent(component.identifier);
      base += `${component.identifier}: ${value}\n`;
    }
    // Node reads each byte of a header as one character.
    return Buffer.from(`${base}"@signature-params": ${this.text}`, 'latin1');
  }
}

function componentValue(message: SignedMessage, { name, key }: Component): string | undefined {
  if (name.startsWith('@')) return key === undefined ? DERIVED.get(name)?.(message) : undefined;
  const header = Object.hasOwn(message.headers, name) ? message.headers[name] : undefined;
  const value = Array.isArray(header) ? header.join(', ') : header;
  if (key === undefined || value === undefined) return value;
  const member = parseDictionary(value).get(key);
  return member && (isInnerList(member) ? serializeInnerList(member) : serializeItem(member));
}
