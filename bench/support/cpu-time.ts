import { readFileSync } from 'node:fs';

const MICROSECONDS_PER_TICK = 10_000;

/** The processor time that a process has used so far, which other work on the machine hardly changes. Linux only. */
export function cpuMicroseconds(pid: number | undefined): number {
  if (pid === undefined || process.platform !== 'linux') return Number.NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MICROSECONDS_PER_TICK;
}
