import { type BenchRequest, measure, measureEach, SECONDS, type Throughput } from '../support/load.ts';
import { type Arguments, inTurn, operationRequest, sendAll, type Transport } from '../support/requests.ts';

/** A shop that is being served. */
export interface Counter {
  url: string;
  pid: number | undefined;
  /** Of its products. */
  ids: string[];
  /** A shopper's. */
  token: string;
  /** Carts of five lines that it already holds. */
  cartIds?: string[];
}

export interface Workload {
  operation: string;
  detail?: string;
  /** Text that a right answer holds. */
  expect: string;
  /** Set where a call uses up what it names. */
  once?: true;
  calls(counter: Counter): Arguments[] | Promise<Arguments[]>;
}

/** How many different calls a workload makes. */
export const VARIED = 2000;

/** Makes things to work on, and gives their ids. */
export async function createAll({ url }: Counter, operation: string, inputs: object[]): Promise<string[]> {
  const requests = inputs.map((input) => operationRequest(url, 'rest', operation, { input }));
  return (await sendAll<{ id: string }>(url, requests)).map(({ id }) => id);
}

export function nameOf({ operation, detail }: Workload): string {
  return detail ? `${operation}, ${detail}` : operation;
}

export async function time(counter: Counter, transport: Transport, workload: Workload): Promise<Throughput> {
  const { url, pid } = counter;
  const { operation, expect, once } = workload;
  const requests: BenchRequest[] = (await workload.calls(counter)).map((args) =>
    operationRequest(url, transport, operation, args),
  );
  const onePass = await measureEach({ url, pid, expect }, requests);
  // Where calls can be repeated, that pass was only the warm-up.
  return once ? onePass : measure({ url, pid, expect, next: inTurn(requests), seconds: SECONDS / 4 });
}
