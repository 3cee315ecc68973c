import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Services } from '../protocol/services.ts';
import type { Sql } from '../storage/database.ts';
import { VERSION } from '../version.ts';
import { isReachable, withinProbeTime } from './health.ts';

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10];

/** The process's own figures are collected once, however many servers it embeds. */
let processRegistry: Registry | undefined;

/** One node's figures. No label holds anything that a caller chooses, so the number of series is bounded. */
export class Metrics {
  readonly registry: Registry;
  readonly #responses: Counter<'status'>;

  constructor(services: Services) {
    if (!processRegistry) {
      processRegistry = new Registry();
      collectDefaultMetrics({ register: processRegistry });
    }
    this.registry = Registry.merge([processRegistry]);
    const registers = [this.registry];
    this.#responses = new Counter({
      name: 'ucp_grocer_http_responses_total',
      help: 'HTTP responses other than to probes, by status.',
      labelNames: ['status'],
      registers,
    });
    new Gauge({ name: 'ucp_grocer_info', help: 'The release.', labelNames: ['version'], registers }).set(
      { version: VERSION },
      1,
    );
    measureCalls(services, registers);
    measureShop(services, registers);
  }

  countResponse(status: number): void {
    this.#responses.inc({ status });
  }
}

function measureCalls({ calls }: Services, registers: Registry[]): void {
  const count = new Counter({
    name: 'ucp_grocer_calls_total',
    help: 'Calls of UCP operations. The outcome is ok, replayed, or the code of the error.',
    labelNames: ['operation', 'transport', 'outcome'],
    registers,
  });
  const duration = new Histogram({
    name: 'ucp_grocer_call_duration_seconds',
    help: 'From identifying the caller to having the reply.',
    labelNames: ['operation'],
    buckets: SECONDS,
    registers,
  });
  calls.on('finished', ({ call, outcome, ms }) => {
    const operation = call.operation.name;
    count.inc({ operation, transport: call.transport, outcome });
    duration.observe({ operation }, ms / 1000);
  });
}

function measureShop({ database, live }: Services, registers: Registry[]): void {
  new Gauge({
    name: 'ucp_grocer_database_up',
    help: '1 while the database answers.',
    registers,
    async collect() {
      this.set(Number(await isReachable(database)));
    },
  });
  new Gauge({
    name: 'ucp_grocer_products',
    help: 'Products in the catalog that this node serves.',
    registers,
    collect() {
      this.set(live.isReady ? live.current.catalog.range.products.length : 0);
    },
  });
  new Gauge({
    name: 'ucp_grocer_outbox_messages',
    help: 'Unsent webhooks and mail of the whole shop: waiting, or abandoned after the last attempt.',
    labelNames: ['channel', 'state'],
    registers,
    async collect() {
      const channels = (await withinProbeTime(countOutbox(database.read))) ?? [];
      this.reset();
      for (const { channel, all, waiting } of channels) {
        this.set({ channel, state: 'waiting' }, waiting);
        this.set({ channel, state: 'abandoned' }, all - waiting);
      }
    },
  });
}

function countOutbox(sql: Sql): Promise<{ channel: string; all: number; waiting: number }[]> {
  return sql
    .selectFrom('outbox')
    .select(({ fn }) => ['channel', fn.countAll<number>().as('all'), fn.count<number>('due_at').as('waiting')])
    .groupBy('channel')
    .execute();
}
