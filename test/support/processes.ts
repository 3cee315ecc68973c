import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from './presence.ts';

/** The built command, as users run it. */
export const CLI = join(ROOT, 'dist/cli/main.js');

export interface RunOptions {
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
  cwd?: string;
}

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

export async function run(program: string, args: string[], { env, input, cwd }: RunOptions = {}): Promise<Finished> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}).end(input);
  const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr };
}

export function runCli(args: string[], options?: RunOptions): Promise<Finished> {
  return run(process.execPath, [CLI, ...args], options);
}

export interface ServerProcess {
  /** The first URL that it printed. */
  url: string;
  child: ChildProcess;
  stdout(): string;
  /** The last megabyte of its standard error. */
  log(): string;
  /** Resolves to the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs Node with these arguments, and resolves once it has printed the URL that it serves. */
export async function startProcess(
  args: string[],
  { env, cwd }: RunOptions = {},
  logFile?: number,
): Promise<ServerProcess> {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', logFile ?? 'pipe'],
  });
  let [stdout, log] = ['', ''];
  child.stderr?.on('data', (chunk) => {
    log = (log + chunk).slice(-(2 ** 20));
  });
  const closed = once(child, 'close');
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout?.on('data', (chunk) => {
      stdout += chunk;
      const printed = /https?:\/\/\S+(?=\s)/.exec(stdout)?.[0];
      if (printed) resolve(printed);
    });
    closed.then(() => reject(new Error(`The server ended before it was ready: ${log}`)));
  });
  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    child.kill(signal);
    return (await closed)[0];
  }
  return { url, child, stdout: () => stdout, log: () => log, stop };
}
