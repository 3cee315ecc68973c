import { ROOT } from '../../test/support/presence.ts';
import { run } from '../../test/support/processes.ts';

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
}

const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error('usage',JSON.stringify(process.resourceUsage())))`;

/** The library by itself, with its default options, throwing each record away. */
const PARSE_ONLY = `
  import { createReadStream } from 'node:fs';
  import { pipeline } from 'node:stream/promises';
  import { parse } from 'csv-parse';
  for (const path of process.argv.slice(1)) await pipeline(createReadStream(path), parse().on('data', () => {}));
`;

/** Runs Node with these arguments to its end. */
export async function costOf(args: string[], env?: Record<string, string | undefined>): Promise<Cost> {
  const start = performance.now();
  const { code, stdout, stderr } = await run(process.execPath, ['--import', REPORT_USAGE, ...args], { env, cwd: ROOT });
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stdout}${stderr}`);
  const usage = JSON.parse(/^usage (.*)/m.exec(stderr)?.[1] ?? '') as NodeJS.ResourceUsage;
  return {
    seconds: (performance.now() - start) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMegabytes: usage.maxRSS / 1024,
  };
}

export function parsingCost(paths: string[]): Promise<Cost> {
  return costOf(['--input-type=module', '--eval', PARSE_ONLY, ...paths]);
}

export function together(a: Cost, b: Cost): Cost {
  return {
    seconds: a.seconds + b.seconds,
    cpuSeconds: a.cpuSeconds + b.cpuSeconds,
    peakMegabytes: Math.max(a.peakMegabytes, b.peakMegabytes),
  };
}
