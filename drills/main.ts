import { Argument, Command } from 'commander';
import type { DrillOptions } from './support/drill.ts';

interface Drill {
  shows: string;
  load(): Promise<{ run(options: DrillOptions): Promise<void> }>;
}

const DRILLS: Record<string, Drill> = {
  crash: {
    shows: 'kill -9 under load loses no cart, order, payment or webhook',
    load: () => import('./crash.ts'),
  },
  cluster: {
    shows: 'nor do three nodes on PostgreSQL, with a node killed and the database restarted',
    load: () => import('./cluster.ts'),
  },
  'full-disk': {
    shows: 'nor does a full disk',
    load: () => import('./full-disk.ts'),
  },
  'hanging-peers': {
    shows: 'an agent profile, a webhook receiver and a mail server that hang hold up no order',
    load: () => import('./hanging-peers.ts'),
  },
  overload: {
    shows: 'ten times the sustainable load is refused quickly, in bounded memory',
    load: () => import('./overload.ts'),
  },
  soak: {
    shows: 'memory stays flat, and what has expired is cleared',
    load: () => import('./soak.ts'),
  },
  'bad-requests': {
    shows: 'generated bad requests cause no 500 and no crash',
    load: () => import('./bad-requests.ts'),
  },
  install: {
    shows: 'the package installs outside the checkout, and serves',
    load: () => import('./install.ts'),
  },
};

const summary = Object.entries(DRILLS).map(([name, { shows }]) => `  ${name.padEnd(15)}${shows}`);

await new Command('npm run drill --')
  .addArgument(new Argument('[drill...]', 'all of them by default').choices(Object.keys(DRILLS)))
  .option('--full', 'run the long forms', false)
  .option('--seed <number>', 'of the random choices', Number, 1)
  .addHelpText('after', `\nDrills:\n${summary.join('\n')}`)
  .action(async (names: string[], options: DrillOptions) => {
    for (const [name, { shows, load }] of Object.entries(DRILLS)) {
      if (names.length > 0 && !names.includes(name)) continue;
      console.log(`${name}: ${shows}`);
      await (await load()).run(options);
    }
    console.log('Every drill passed.');
  })
  .parseAsync();
