import { readFileSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_PORT, type Deployment } from '../deployment.ts';
import { UserError } from '../errors.ts';
import type { Shop } from '../shop/shop.ts';
import { firstOwnerLink } from '../staff/links.ts';
import { prepareDemo, type ShopOptions, shopCommand, storageOptions } from './options.ts';

interface NodeOptions extends ShopOptions, Pick<Deployment, 'publicUrl' | 'allowLoopback' | 'logLevel'> {
  extensions?: string;
}

interface ServeOptions extends NodeOptions, Pick<Deployment, 'port' | 'host' | 'trustProxy'> {
  tlsCert?: string;
  tlsKey?: string;
  rateLimit: 'on' | 'off';
}

/** A flag that can also be set by its variable: `--public-url` by `UCP_GROCER_PUBLIC_URL`. */
function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`UCP_GROCER_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function nodeCommand(program: Command, name: string): Command {
  return shopCommand(program, name)
    .addOption(setting('--public-url <url>', 'where agents and shoppers reach the shop (default: loopback)'))
    .addOption(setting('--extensions <file>', 'a JavaScript module whose default export adds payment handlers or tax'))
    .option('--allow-loopback', 'let a real shop on loopback call agent profiles and webhooks there')
    .addOption(setting('--smtp-url <url>', 'the mail server, such as smtps://user:password@mail.example.com'))
    .addOption(setting('--stripe-secret-key <key>', "takes cards, on Stripe's page"))
    .addOption(setting('--stripe-publishable-key <key>', 'takes Google Pay from agents too'))
    .addOption(setting('--stripe-webhook-secret <secret>', 'opens /webhooks/stripe'))
    .addOption(setting('--stripe-api-url <url>', "a stand-in for Stripe's API, for tests"))
    .addOption(setting('--google-pay-merchant-id <id>', "from Google's Pay and Wallet Console"))
    .addOption(
      setting('--log-level <level>', 'for the log on standard error').choices(['info', 'warn', 'error', 'silent']),
    );
}

export function addServeCommand(program: Command): void {
  nodeCommand(program, 'serve')
    .description('serve the shop over MCP and REST')
    .addOption(setting('--port <number>', '0 takes any free port').argParser(parsePort).default(DEFAULT_PORT))
    .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(setting('--tls-cert <file>', 'a PEM certificate chain, to serve TLS 1.3'))
    .addOption(setting('--tls-key <file>', 'its PEM private key'))
    .addOption(
      setting('--trust-proxy <addresses>', 'the proxies whose X-Forwarded-For is believed, such as 10.0.0.0/8'),
    )
    .addOption(setting('--rate-limit <state>', 'off is for load tests').choices(['on', 'off']).default('on'))
    .addOption(setting('--metrics-token <token>', 'the bearer token that opens /metrics'))
    .addOption(setting('--mail-from <address>', "the sender of the shop's mail (default: no-reply at the public host)"))
    .addOption(setting('--login-issuer <url>', "the grocer's OpenID Connect provider, in place of built-in accounts"))
    .addOption(setting('--login-client-id <id>', "this server's client id there"))
    .addOption(setting('--login-client-secret <secret>', 'and its secret'))
    .action(serve);
}

export function addStdioCommand(program: Command): void {
  nodeCommand(program, 'stdio')
    .description('serve MCP over standard input and output')
    .addOption(setting('--token <token>', 'act as the shopper whose token this is'))
    .action(async (options: NodeOptions & { token?: string }) => {
      await prepareDemo(options);
      const { runStdio } = await import('../app.ts');
      const streams = { input: process.stdin, output: process.stdout, token: options.token };
      await runStdio(await deploymentOf(options), streams);
    });
}

async function deploymentOf(options: NodeOptions): Promise<Deployment> {
  const extensions = options.extensions ? await loadExtensions(options.extensions) : undefined;
  return { ...options, ...storageOptions(options), extensions };
}

async function loadExtensions(file: string): Promise<Deployment['extensions']> {
  const { default: extensions } = await import(pathToFileURL(realpathSync(file)).href);
  if (typeof extensions === 'object' && extensions !== null) return extensions;
  throw new UserError(`${file} must have an object as its default export, such as { paymentHandlers: [] }.`);
}

async function serve(options: ServeOptions): Promise<void> {
  const { tlsCert, tlsKey } = options;
  if (Boolean(tlsCert) !== Boolean(tlsKey)) throw new UserError('TLS needs both --tls-cert and --tls-key.');
  const tls = tlsCert && tlsKey ? { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) } : undefined;
  // V8 sometimes decides that requests' objects live long, which doubles a node's memory and slows it by a third.
  setFlagsFromString('--no-allocation-site-pretenuring');
  await prepareDemo(options);
  // Loaded here, so that the other commands start quickly.
  const { startServer } = await import('../app.ts');
  const stopAsked = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const server = await startServer({
    ...(await deploymentOf(options)),
    tls,
    rateLimit: options.rateLimit === 'on',
  });
  const { live, database } = server.services;
  console.log(greeting(live.current, options, await firstOwnerLink(database, server.url)));
  await stopAsked;
  await server.close();
  // An extension may hold connections of its own, which would keep the process alive.
  setTimeout(() => process.exit(), 1000).unref();
}

function greeting({ url, settings, catalog, stores }: Shop, { demo, data }: ServeOptions, ownerLink?: string): string {
  const count = (number: number, thing: string): string =>
    `${number.toLocaleString('en')} ${thing}${number === 1 ? '' : 's'}`;
  const missing = stores.all.length === 0 ? 'stores' : catalog.range.products.length === 0 ? 'products' : undefined;
  const command = process.env.npm_lifecycle_event ? 'npx ucp-grocer' : 'ucp-grocer';
  const where = data ? ` --data ${data}` : demo ? ' --demo' : '';
  const recipe =
    '"4 tbsp salted butter" "3 cloves garlic" "1 yellow onion" "28 oz can whole peeled tomatoes" "8 oz pasta"';
  const next = missing
    ? [`It has no ${missing} yet. Load them while it runs:`, `  ${command} import ${missing} FILE${where}`]
    : ['Shop there as an agent does, from another terminal:', `  ${command} shop ${url} ${recipe}`];
  if (demo && !missing) {
    next.push('', 'Or as a shopper with saved addresses:');
    next.push(
      `  ${command} shop ${url} "2 bananas" "whole milk" --token "$(${command} token scenario-a@example.com${where})"`,
    );
  }
  if (ownerLink)
    next.push('', "Run the shop from a browser. This link creates the owner's account, once:", `  ${ownerLink}`);
  return `${settings.name} is open at ${url} with ${count(catalog.range.products.length, 'product')} in ${count(stores.all.length, 'store')}.

  UCP profile  ${url}/.well-known/ucp
  MCP          ${url}/mcp
  REST         ${url}/openapi.json
  Console      ${url}/admin

${next.join('\n')}
`;
}
