import { Client, type Dispatcher } from 'undici';
import { cpuMicroseconds } from './cpu-time.ts';

export interface BenchRequest {
  method: 'GET' | 'POST' | 'PUT';
  path: string;
  headers: Record<string, string>;
  body?: string;
}

export interface Load {
  url: string;
  /** The server's process, for its processor time. */
  pid?: number;
  /** Called for every request. Keep it cheap: the load shares the machine with the server. */
  next(): BenchRequest;
  /** Text that a right answer holds. Any other answer fails the run. */
  expect: string;
  seconds?: number;
  connections?: number;
}

export interface Throughput {
  perSecond: number;
  medianMs: number;
  p99Ms: number;
  /** The server's processor time for one request. */
  cpuMicroseconds: number;
}

export const SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
export const CONNECTIONS = 32;
const ROUNDS = 3;
const WARM_UP_REQUESTS = 10_000;

/** Keeps a number of connections busy, after a warm-up of a third of the time. */
export async function measure({ next, seconds = SECONDS, ...load }: Load): Promise<Throughput> {
  function until(end: number): () => BenchRequest | undefined {
    return () => (performance.now() < end ? next() : undefined);
  }
  await drive(load, until(performance.now() + (seconds * 1000) / 3));
  return drive(load, until(performance.now() + seconds * 1000));
}

/** The loads take turns, so that a change in the machine's speed falls on all alike. Gives each one's median round. */
export async function measureInTurns(loads: Load[]): Promise<Throughput[]> {
  // By count and not by time, or a slow server would be timed before its code is compiled.
  for (const load of loads) await measureEach(load, Array.from({ length: WARM_UP_REQUESTS }, load.next));
  const rounds = loads.map((): Throughput[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, load] of loads.entries()) rounds[index]?.push(await measure({ seconds: SECONDS / 2, ...load }));
  }
  return rounds.map((results) => results.sort((a, b) => a.perSecond - b.perSecond)[ROUNDS >> 1] as Throughput);
}

/** For requests that can be sent only once, such as canceling. The first quarter are the warm-up. */
export async function measureEach(load: Target, requests: BenchRequest[]): Promise<Throughput> {
  const timed = requests.slice(requests.length / 4);
  const warmUp = requests.slice(0, -timed.length);
  await drive(load, () => warmUp.pop());
  return drive(load, () => timed.pop());
}

type Target = Omit<Load, 'next' | 'seconds'>;

async function drive(
  { url, pid, expect, connections = CONNECTIONS }: Target,
  next: () => BenchRequest | undefined,
): Promise<Throughput> {
  const times: number[] = [];
  async function keepBusy(): Promise<void> {
    const client = new Client(url);
    for (let request = next(); request; request = next()) {
      const sent = performance.now();
      const body = await exchange(client, request);
      if (!body.includes(expect)) throw new Error(`${url} answered without ${expect}: ${body.subarray(0, 500)}`);
      times.push(performance.now() - sent);
    }
    await client.close();
  }
  const [start, cpuAtStart] = [performance.now(), cpuMicroseconds(pid)];
  await Promise.all(Array.from({ length: connections }, keepBusy));
  return {
    perSecond: (times.length * 1000) / (performance.now() - start),
    medianMs: percentile(times, 0.5),
    p99Ms: percentile(times, 0.99),
    cpuMicroseconds: (cpuMicroseconds(pid) - cpuAtStart) / times.length,
  };
}

/** The lowest level of the client, which costs a fraction of what its streams do. */
export function exchange(client: Dispatcher, request: BenchRequest): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    client.dispatch(request, {
      onConnect: () => {},
      onHeaders: () => true,
      onData: (chunk) => chunks.push(Buffer.from(chunk)) > 0,
      onComplete: () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)),
      onError: reject,
    });
  });
}

export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}
