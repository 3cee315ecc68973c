import { InvalidInput } from '../errors.ts';
import { membersOf } from '../json-members.ts';
import { error, Failure } from '../messages.ts';
import type { Sql } from '../storage/database.ts';
import { UCP_VERSION } from '../ucp.ts';
import type { Call, Reply } from './call.ts';
import { type Caller, identifyCaller } from './caller.ts';
import { authorise } from './challenges.ts';
import { errorCodeOf, ProtocolError } from './errors.ts';
import { IdempotencyKey, TwinCommitted } from './idempotency.ts';
import type { Operation, OperationContext, Outcome } from './operation.ts';
import type { Services } from './services.ts';
import { endOfTurn } from './turn.ts';

/** Every call takes these steps, whichever way it came in. Throws what `toProtocolError` turns into a reply. */
export async function runCall(services: Services, call: Call): Promise<Reply> {
  // Calls that take each step together find its code in the processor's cache, and their replies wake the reader once.
  // Writes already wait for their shared commit.
  if (call.operation.effect === 'reads') await endOfTurn();
  const start = performance.now();
  let caller: Caller | undefined;
  try {
    caller = await identifyCaller(services, services.live.current, call);
    const reply = await answer(services, call, caller);
    services.calls.emit('finished', { call, caller, outcome: reply.outcome, reply, ms: performance.now() - start });
    return reply;
  } catch (thrown) {
    const outcome = errorCodeOf(thrown);
    const [faultPath, ms] = [thrown instanceof InvalidInput ? thrown.path : undefined, performance.now() - start];
    services.calls.emit('finished', { call, caller, outcome, reply: undefined, faultPath, ms });
    throw thrown;
  }
}

async function answer(services: Services, call: Call, caller: Caller): Promise<Reply> {
  const { operation } = call;
  caller.profile.checkVersion();
  const { capabilities } = caller.profile;
  if (!capabilities.has(operation.capability)) return render(operation, caller, incompatible(operation));

  authorise(services, caller, operation);
  const id = operation.takesId ? validId(call.id) : '';
  const input = operation.validate(call.input);

  const key = IdempotencyKey.of(call, caller);
  const earlier = key && (await key.earlierReply(services.database.read));
  if (earlier) return earlier;

  let committed: Reply | undefined;
  const step: OperationContext<unknown>['step'] = (work, outcomeOf) =>
    services.database.write(async (tx) => {
      committed = undefined;
      const result = await work(tx);
      const outcome = outcomeOf(result);
      if (outcome) {
        const reply = render(operation, caller, outcome);
        await key?.record(tx, reply);
        committed = reply;
      } else if (await key?.earlierReply(tx)) throw new TwinCommitted();
      return result;
    });
  const commit = (work: (tx: Sql) => Promise<Outcome>): Promise<Outcome> => step(work, (outcome) => outcome);
  const visit = { shop: services.live.current, now: Date.now(), shopper: caller.token?.shopper, capabilities };
  try {
    const outcome = await operation.run({ services, caller, visit, id, input, commit, step });
    return committed ?? render(operation, caller, outcome);
  } catch (thrown) {
    const twin = thrown instanceof TwinCommitted && (await key?.earlierReply(services.database.read));
    if (twin) return twin;
    throw thrown;
  }
}

function incompatible({ name, capability }: Operation): Failure {
  const content = `${name} needs the capability ${capability} at version ${UCP_VERSION}, which the agent's profile does not list.`;
  return new Failure([error('capabilities_incompatible', content, 'unrecoverable')]);
}

function validId(id: unknown): string {
  if (typeof id === 'string' && !id.includes('\0')) return id;
  const problem = id === undefined ? 'is required.' : 'must be a string with no NUL character.';
  throw new ProtocolError('invalid_request', `$.id ${problem}`, { path: '$.id' });
}

function render(operation: Operation, caller: Caller, outcome: Outcome): Reply {
  const ucp = caller.profile.envelope(operation.capability);
  if (outcome instanceof Failure) {
    const payload = {
      ucp: { ...ucp, status: 'error' },
      ...(operation.list && { [operation.list]: [] }),
      messages: outcome.messages,
    };
    return { status: 200, json: JSON.stringify(payload), outcome: outcome.messages[0]?.code ?? 'error' };
  }
  const status = operation.effect === 'creates' ? 201 : 200;
  if (typeof outcome === 'string') return { status, json: `{${membersOf({ ucp })},${outcome}}`, outcome: 'ok' };
  // A checkout adds its payment handlers to the envelope.
  const payload = 'ucp' in outcome ? { ...outcome, ucp: { ...ucp, ...(outcome.ucp as object) } } : { ucp, ...outcome };
  return { status, json: JSON.stringify(payload), outcome: 'ok' };
}
