export type Severity = 'recoverable' | 'requires_buyer_input' | 'requires_buyer_review' | 'unrecoverable';

/** What UCP calls a message: a note to the agent, and through it to the shopper, that travels with a reply. */
export interface Message {
  type: 'info' | 'warning' | 'error';
  code: string;
  content: string;
  path?: string;
  severity?: Severity;
  presentation?: 'disclosure';
}

export function info(code: string, content: string, path?: string): Message {
  return { type: 'info', code, content, path };
}

export function warning(code: string, content: string, path?: string): Message {
  return { type: 'warning', code, content, path };
}

export function error(code: string, content: string, severity: Severity, path?: string): Message {
  return { type: 'error', code, content, severity, path };
}

/** A notice that the platform must show beside the thing at `path`. */
export function disclosure(code: string, content: string, path: string): Message {
  return { type: 'warning', code, content, path, presentation: 'disclosure' };
}

/** For fields that replies leave out when there is nothing to say. */
export function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** A request that was understood but failed as a whole: a business outcome, not a protocol error. */
export class Failure {
  readonly messages: Message[];

  constructor(messages: Message[]) {
    this.messages = messages;
  }
}

export function notFound(content: string): Failure {
  return new Failure([error('not_found', content, 'unrecoverable')]);
}
