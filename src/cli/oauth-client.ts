import { type Command, Option } from 'commander';
import { AUTH_METHODS, type ClientMetadata, parseClientMetadata } from '../accounts/client-metadata.ts';
import {
  addVerifiedClient,
  findClient,
  listClients,
  type OAuthClient,
  removeClient,
  replaceSecret,
  updateClient,
} from '../accounts/clients.ts';
import { InvalidInput, UserError } from '../errors.ts';
import type { Sql } from '../storage/database.ts';
import { type ShopOptions, shopCommand, withDatabase } from './options.ts';
import { checkProfileUrl } from './platform.ts';

interface ClientOptions extends ShopOptions {
  name?: string;
  redirectUri?: string[];
  platform?: string;
  auth?: string;
  jwksUri?: string;
  verified?: boolean;
}

const ID_HELP = 'as "oauth-client list" shows it';

const OPTION_NAMES: Record<string, string> = {
  '$.client_name': 'The name',
  '$.redirect_uris': '--redirect-uri',
  '$.jwks_uri': '--jwks-uri',
};

function withClientOptions(command: Command): Command {
  const another = (uri: string, earlier: string[] = []): string[] => [...earlier, uri];
  return command
    .option('--redirect-uri <uri>', 'where shoppers are sent back to; repeat it for several', another)
    .option('--platform <profile>', 'the one UCP profile with which its tokens work', checkProfileUrl)
    .option('--jwks-uri <url>', 'where its public keys are, for private_key_jwt');
}

function changeClient<T>(
  options: ShopOptions,
  id: string,
  work: (tx: Sql, client: OAuthClient) => Promise<T>,
): Promise<T> {
  return withDatabase(options, (database) =>
    database.write(async (tx) => {
      const client = await findClient(tx, id);
      if (!client) throw new UserError('There is no client with that id. See "ucp-grocer oauth-client list".');
      return work(tx, client);
    }),
  );
}

/** Words a fault by the option that caused it. */
function metadataOf(given: object): ClientMetadata {
  try {
    return parseClientMetadata(given);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    throw new UserError(`${OPTION_NAMES[error.path.replace(/\[.*/, '')] ?? error.path} ${error.problem}`);
  }
}

async function create(name: string, options: ClientOptions): Promise<void> {
  const { redirectUri, platform, jwksUri, auth = jwksUri && 'private_key_jwt' } = options;
  if (!redirectUri && !platform) {
    throw new UserError('Give --redirect-uri for linking accounts, --platform for client credentials, or both.');
  }
  if (Boolean(jwksUri) !== (auth === 'private_key_jwt'))
    throw new UserError('--jwks-uri and --auth private_key_jwt go together.');
  const metadata = metadataOf({
    client_name: name,
    redirect_uris: redirectUri,
    token_endpoint_auth_method: auth,
    grant_types: ['client_credentials'],
    jwks_uri: jwksUri,
  });
  checkBinding({ metadata, platform });
  const { id, secret } = await withDatabase(options, (database) =>
    database.write((tx) => addVerifiedClient(tx, metadata, platform)),
  );
  console.log(`client_id: ${id}`);
  if (secret) console.log(`client_secret: ${secret}`);
}

async function update(id: string, options: ClientOptions): Promise<void> {
  const updated = await changeClient(options, id, async (tx, client) => {
    const { name = client.metadata.client_name, redirectUri = client.metadata.redirect_uris, jwksUri } = options;
    const keys = jwksUri && { jwks_uri: jwksUri, jwks: undefined };
    const metadata = metadataOf({
      ...client.metadata,
      client_name: name,
      redirect_uris: redirectUri,
      ...keys,
    });
    if (jwksUri && !metadata.jwks_uri) throw new UserError('--jwks-uri is only for a client of private_key_jwt.');
    const { platform = client.platform, verified: isVerified = client.isVerified } = options;
    const next = { ...client, metadata, platform, isVerified };
    checkBinding(next);
    await updateClient(tx, next);
    return next;
  });
  console.log(lineOf(updated));
}

/** A bound client's tokens prove its platform, and anyone can pass for a client that has no secret or key. */
function checkBinding({ metadata, platform }: Pick<OAuthClient, 'metadata' | 'platform'>): void {
  if (platform && metadata.token_endpoint_auth_method === 'none') {
    throw new UserError('A client with no secret or key cannot prove a platform. Leave out --platform.');
  }
}

function lineOf({ id, isVerified, metadata, platform }: OAuthClient): string {
  const standing = [isVerified ? 'verified' : 'unverified', platform ?? 'any platform'];
  return [id, JSON.stringify(metadata.client_name), ...standing, ...metadata.redirect_uris].join('  ');
}

export function addOAuthClientCommand(program: Command): void {
  const clients = program.command('oauth-client').description("manage the agents that may link shoppers' accounts");

  withClientOptions(shopCommand(clients, 'create'))
    .description('register an agent, and print its id and secret; the secret is shown only this once')
    .argument('<name>', 'what shoppers see on the consent page')
    .addOption(new Option('--auth <method>', 'how it proves itself (default: a secret)').choices(AUTH_METHODS))
    .action(create);

  shopCommand(clients, 'list')
    .description('list your clients, and those that registered themselves and were linked by a shopper')
    .action(async (options: ShopOptions) => {
      for (const client of await withDatabase(options, ({ read }) => listClients(read))) console.log(lineOf(client));
    });

  withClientOptions(shopCommand(clients, 'update'))
    .description('change a client; its links stay')
    .argument('<id>', ID_HELP)
    .option('--name <name>', 'what shoppers see on the consent page')
    .option('--verified', 'vouch for a client that registered itself')
    .action(update);

  shopCommand(clients, 'new-secret')
    .description("replace a client's secret at once; its links stay")
    .argument('<id>', ID_HELP)
    .action(async (id: string, options: ShopOptions) => {
      console.log(`client_secret: ${await changeClient(options, id, replaceSecret)}`);
    });

  shopCommand(clients, 'remove')
    .description('remove a client, and end all its links and tokens at once, on every node')
    .argument('<id>', ID_HELP)
    .action(async (id: string, options: ShopOptions) => {
      await changeClient(options, id, (tx) => removeClient(tx, id));
      console.log(`Removed ${id}.`);
    });
}
