import type { IncomingMessage, Server } from 'node:http';
import { ProtocolError } from '../protocol/errors.ts';

const STARTS_PER_TURN = 64;
const MAX_WAIT_MS = 1000;
const MAX_WAITING = 4096;
const MAX_ACCEPTING_TURNS = 512;

export const OVERLOADED = new ProtocolError('service_unavailable', 'The shop is too busy just now. Try again.', {
  retryAfter: 1,
});

type Proceed = (refusal?: Error) => void;

/**
 * Sheds load. Left alone, a backlog grows out of sight: in sockets that Node has yet to read, and in connections that
 * it has yet to accept, which it does at one for each turn of the event loop. So a turn starts only a few requests,
 * and none while connections are arriving. That brings the backlog here, where it can be refused.
 */
export class Admission {
  readonly #waiting: { since: number; request: IncomingMessage; proceed: Proceed }[] = [];
  #room = STARTS_PER_TURN;
  #isTurnOpen = false;
  #hasAccepted = false;
  #acceptingTurns = 0;

  constructor(listener: Server) {
    listener.on('connection', () => {
      this.#hasAccepted = true;
      this.#room = 0;
      this.#openTurn();
    });
  }

  /** Calls `proceed` when it is the request's turn, or with a refusal. */
  enter(request: IncomingMessage, proceed: Proceed): void {
    if (this.#room > 0) this.#start(proceed);
    else if (this.#waiting.length >= MAX_WAITING || this.#isBehindBy(MAX_WAIT_MS / 2)) proceed(OVERLOADED);
    else this.#waiting.push({ since: performance.now(), request, proceed });
  }

  /** A queue that one turn can clear is no backlog, however long the process has stalled. */
  #isBehindBy(ms: number): boolean {
    const oldest = this.#waiting.length > STARTS_PER_TURN ? this.#waiting[0] : undefined;
    return oldest !== undefined && performance.now() - oldest.since > ms;
  }

  #start(proceed: Proceed): void {
    this.#room--;
    this.#openTurn();
    proceed();
  }

  #openTurn(): void {
    if (!this.#isTurnOpen) setImmediate(() => this.#endTurn());
    this.#isTurnOpen = true;
  }

  #endTurn(): void {
    this.#isTurnOpen = false;
    const mayAcceptMore = this.#hasAccepted && ++this.#acceptingTurns < MAX_ACCEPTING_TURNS;
    this.#hasAccepted = false;
    if (mayAcceptMore) {
      this.#openTurn();
      return;
    }
    this.#acceptingTurns = 0;
    this.#room = STARTS_PER_TURN;
    while (this.#isBehindBy(MAX_WAIT_MS)) this.#waiting.shift()?.proceed(OVERLOADED);
    while (this.#room > 0) {
      const next = this.#waiting.shift();
      if (!next) return;
      if (!next.request.destroyed) this.#start(next.proceed);
    }
  }
}
