import { type Command, InvalidArgumentError, Option } from 'commander';
import { printable } from '../agent/printable.ts';
import type { DoctorOptions } from '../doctor/examination.ts';
import { reportText } from '../doctor/report.ts';
import { shopCommand } from './options.ts';

interface Flags extends DoctorOptions {
  item?: string[];
  maxLatency?: number;
  json?: boolean;
  strict?: boolean;
}

function parseMilliseconds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of milliseconds, such as 500.');
  return Number(text);
}

export function addDoctorCommand(program: Command): void {
  shopCommand(program, 'doctor')
    .description('check any UCP grocery server from outside; it places no order, and cancels its carts')
    .argument('<url>', "the shop's address")
    .option('--token <token>', 'act as the shopper whose token this is')
    .option('--api-key <key>', "a platform's key, for a shop that admits only approved platforms")
    .option('--profile <url>', "the agent profile to name (default: the shop's guest profile, else one on loopback)")
    .option('--item <words>', 'search for this; repeat it for several', (item, items: string[] = []) => [
      ...items,
      item,
    ])
    .option('--postal-code <code>', "shop here (default: at the shopper's first address, or the first store)")
    .addOption(new Option('--transport <name>', 'run the grocery flow over this one').choices(['mcp', 'rest']))
    .option('--max-latency <ms>', 'the most that the median call may take (default: 1000)', parseMilliseconds)
    .option('--json', 'print the report as JSON')
    .option('--strict', 'exit with 1 on a warning too')
    .action(async (url: string, flags: Flags) => {
      const { runDoctor } = await import('../doctor/doctor.ts');
      const report = await runDoctor(url, { ...flags, items: flags.item, maxLatencyMs: flags.maxLatency });
      console.log(flags.json ? JSON.stringify(report, null, 2) : printable(reportText(report)));
      if (!report.ok || (flags.strict && report.counts.warn > 0)) process.exitCode = 1;
    });
}
