import { BadAnswer } from '../agent/ucp-client.ts';
import { OPERATIONS } from '../protocol/operations/index.ts';
import { CAPABILITY, UCP_VERSION } from '../ucp.ts';
import { type Check, type CheckGroup, fail, failOnAny, skip, warn } from './check.ts';
import type { Examination } from './examination.ts';

const DEFAULT_MAX_LATENCY_MS = 1000;

const admitted: Check = {
  id: 'access.call',
  title: "An agent's call is accepted",
  fix: "Look for this call in the server's log. A server that cannot reach this machine needs --profile with a public agent profile.",
  async run(exam) {
    if (!exam.offers(CAPABILITY.catalogSearch)) skip(`needs ${CAPABILITY.catalogSearch}`);
    try {
      // Not timed, since the server may have to fetch our profile first.
      await exam.client().call('search_catalog', { query: 'milk' });
    } catch (error) {
      if (!(error instanceof BadAnswer) || ![401, 403].includes(error.response.status)) throw error;
      const fix =
        'Give a current --token or --api-key, with the --profile that it is for. The doctor cannot sign requests.';
      // To admit only known callers is the grocer's choice, and no fault.
      (exam.options.token || exam.options.apiKey ? fail : warn)(
        `${error.message} The grocery flow was not checked.`,
        fix,
      );
    }
    exam.found.isAdmitted = true;
    return `as ${exam.found.agentProfile}`;
  },
};

export const ACCESS_CHECKS: CheckGroup = { name: 'Access', checks: [admitted] };

function callsOf({ calls }: Examination): Examination['calls'] {
  return calls.length > 0 ? calls : skip('needs a call to be accepted');
}

const envelope: Check = {
  id: 'replies.envelope',
  title: 'Each reply names its UCP version and capability',
  fix: "Put ucp.version and a ucp.capabilities map that holds the operation's capability in every reply.",
  run(exam) {
    failOnAny(
      callsOf(exam).flatMap(({ name, reply: { ucp } }) => {
        const capability = OPERATIONS.find((operation) => operation.name === name)?.capability as string;
        const isNamed = ucp?.status === 'error' || Object.hasOwn(ucp?.capabilities ?? {}, capability);
        return [
          ucp?.version !== UCP_VERSION && `${name} gives the version ${ucp?.version ?? 'not at all'}.`,
          !isNamed && `${name} does not name ${capability}.`,
        ];
      }),
    );
  },
};

const latency: Check = {
  id: 'replies.latency',
  title: 'Replies come quickly',
  fix: 'Find what the slow calls wait for. An agent makes one call for each ingredient while the shopper waits.',
  run(exam) {
    const { maxLatencyMs: limit = DEFAULT_MAX_LATENCY_MS } = exam.options;
    const sorted = callsOf(exam).toSorted((a, b) => a.ms - b.ms);
    const [median = 0, slowest = 0] = [sorted[sorted.length >> 1]?.ms, sorted.at(-1)?.ms];
    const times = `median ${median.toFixed(0)} ms, slowest ${slowest.toFixed(0)} ms (${sorted.at(-1)?.name})`;
    if (slowest > limit) (median > limit ? fail : warn)(`The limit is ${limit} ms: ${times}.`);
    return `${sorted.length} calls, ${times}`;
  },
};

export const REPLY_CHECKS: CheckGroup = { name: 'All replies', checks: [envelope, latency] };
