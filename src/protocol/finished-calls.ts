import type { EventEmitter } from 'node:events';
import type { Call, Reply } from './call.ts';
import type { Caller } from './caller.ts';

export interface FinishedCall {
  call: Call;
  /** Missing when the caller was turned away. */
  caller: Caller | undefined;
  /** The reply's outcome, or the code of the protocol error. */
  outcome: string;
  /** Missing when the call ended in a protocol error. */
  reply: Reply | undefined;
  /** Of the input that was refused. */
  faultPath?: string;
  ms: number;
}

/** Tells of every call that this node finishes. Listeners run before the reply is sent: be quick, and never throw. */
export type FinishedCalls = EventEmitter<{ finished: [FinishedCall] }>;
