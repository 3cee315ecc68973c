import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import type { BenchOptions } from './support/options.ts';

interface Part {
  measures: string;
  load(): Promise<{ run(options: BenchOptions): Promise<void> }>;
}

const PARTS: Record<string, Part> = {
  carts: {
    measures: 'get_cart, create_cart and create_checkout beside bare node:http and the official MCP server SDK',
    load: () => import('./carts/main.ts'),
  },
  flow: {
    measures: "the grocery guide's whole flow, with a token and a signature, at peak load and at 70% of it",
    load: () => import('./flow/main.ts'),
  },
  operations: {
    measures: 'every operation over MCP and REST; with --full, at ten times the products and a million carts too',
    load: () => import('./operations/main.ts'),
  },
  imports: {
    measures: "a chain's files beside merely parsing them, and how long shoppers wait meanwhile",
    load: () => import('./imports/main.ts'),
  },
  relevance: {
    measures: 'how often the first hit of search_catalog is right, beside FTS5, MiniSearch and Meilisearch',
    load: async () => ({ run: (await import('./search/relevance.ts')).benchRelevance }),
  },
  search: {
    measures:
      'search_catalog beside Meilisearch, start-up, memory and re-indexing; with --full, at ten times the products too',
    load: async () => ({ run: (await import('./search/speed.ts')).benchSearchSpeed }),
  },
  console: {
    measures: "the console's lists at 50,000 products and 100,000 orders, beside the same pages with one order",
    load: () => import('./console/main.ts'),
  },
  proofs: {
    measures: 'what a token and a signature add to a call, beside the bare cryptographic check',
    load: () => import('./proofs/main.ts'),
  },
};

const summary = Object.entries(PARTS).map(([name, { measures }]) => `  ${name.padEnd(12)}${measures}`);

await new Command('npm run bench --')
  .addArgument(new Argument('[part...]', 'all of them by default').choices(Object.keys(PARTS)))
  .option('--full', 'run the long forms', false)
  .addHelpText('after', `\nParts:\n${summary.join('\n')}\n\nBENCH_SECONDS sets the length of each timed run.`)
  .action(async (names: string[], options: BenchOptions) => {
    console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}`);
    for (const [name, part] of Object.entries(PARTS)) {
      if (names.length === 0 || names.includes(name)) await (await part.load()).run(options);
    }
  })
  .parseAsync();
