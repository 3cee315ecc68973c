import { BadAnswer } from '../agent/ucp-client.ts';
import { ALL_SCOPES, CAPABILITY, SCOPE } from '../ucp.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader, skip, warn } from './check.ts';
import type { Examination } from './examination.ts';
import { OAuthServer, ProtectedResource } from './shapes.ts';

const GUIDE_SCOPES = ALL_SCOPES.filter((scope) => scope !== SCOPE.orderRead);
/** What RFC 8414 takes a server to support when it does not say. */
const DEFAULT_GRANTS = ['authorization_code', 'implicit'];

const readServer = reader(OAuthServer);
const readResource = reader(ProtectedResource);

/** RFC 8414 and RFC 9728 put the well-known name between the host and the path. */
function wellKnown(name: string, subject: string): string {
  const { origin, pathname } = new URL(subject);
  return `${origin}/.well-known/${name}${pathname.replace(/\/$/, '')}`;
}

function requireLinking(exam: Examination): void {
  if (!exam.offers(CAPABILITY.identityLinking)) skip('account linking is not offered');
}

const offered: Check = {
  id: 'oauth.offered',
  title: 'The profile offers account linking',
  fix: `Run an OAuth 2.1 server, and list ${CAPABILITY.identityLinking} in the profile.`,
  run(exam) {
    if (!exam.offers(CAPABILITY.identityLinking))
      warn("It does not, and Google's grocery flow needs a linked account.");
  },
};

const resource: Check = {
  id: 'oauth.resource',
  title: 'The endpoint names its authorization server',
  fix: 'Publish RFC 9728 metadata whose resource is the exact URL of the endpoint, path included.',
  async run(exam) {
    requireLinking(exam);
    const endpoint = (exam.endpoint('mcp') ?? exam.endpoint('rest')) as string;
    const url = wellKnown('oauth-protected-resource', endpoint);
    const response = await exam.get(url);
    if (response.status === 404) warn(`${url} is missing, so MCP clients must guess where to sign in.`);
    const metadata = readResource(url, await exam.json(url, response));
    exam.found.issuer = metadata.authorization_servers[0];
    if (URL.parse(metadata.resource)?.href !== new URL(endpoint).href) {
      fail(`${url} names the resource ${metadata.resource}, not ${endpoint}.`);
    }
  },
};

const metadata: Check = {
  id: 'oauth.metadata',
  title: 'The authorization server publishes its metadata',
  fix: 'Publish RFC 8414 metadata at that URL, with the exact issuer and with HTTPS endpoints.',
  async run(exam) {
    requireLinking(exam);
    const { issuer = exam.origin.origin } = exam.found;
    exam.checkUrl('the authorization server', issuer);
    const url = wellKnown('oauth-authorization-server', issuer);
    const server = readServer(url, await exam.json(url, await exam.get(url)));
    exam.found.oauth = server;
    if (URL.parse(server.issuer)?.href !== new URL(issuer).href) fail(`Its issuer is ${server.issuer}, not ${issuer}.`);
    exam.checkUrl('the authorization endpoint', server.authorization_endpoint);
    exam.checkUrl('the token endpoint', server.token_endpoint);
    return server.issuer;
  },
};

const features: Check = {
  id: 'oauth.features',
  title: 'It has PKCE, iss, refresh and revocation',
  fix: 'Turn these on in the authorization server, and state them in its metadata.',
  run({ found }) {
    const server = needs(found.oauth, "the authorization server's metadata");
    const { code_challenge_methods_supported: pkce = [], grant_types_supported: grants = DEFAULT_GRANTS } = server;
    failOnAny([
      !pkce.includes('S256') && 'code_challenge_methods_supported lacks S256.',
      pkce.includes('plain') && 'code_challenge_methods_supported has plain, which UCP forbids.',
      !server.authorization_response_iss_parameter_supported &&
        'authorization_response_iss_parameter_supported is not true.',
      ...['authorization_code', 'refresh_token'].map(
        (grant) => !grants.includes(grant) && `grant_types_supported lacks ${grant}.`,
      ),
      !server.token_endpoint_auth_methods_supported?.length && 'token_endpoint_auth_methods_supported is missing.',
      !server.revocation_endpoint && 'revocation_endpoint is missing.',
    ]);
  },
};

const scopes: Check = {
  id: 'oauth.scopes',
  title: "It offers the grocery guide's seven scopes",
  fix: 'Grant these scopes, and list them in scopes_supported.',
  run({ found }) {
    const { scopes_supported: supported = [] } = needs(found.oauth, "the authorization server's metadata");
    failOnAny(GUIDE_SCOPES.map((scope) => !supported.includes(scope) && `${scope} is missing.`));
  },
};

const challenge: Check = {
  id: 'oauth.challenge',
  title: 'A token that is not valid gets a 401 with a challenge',
  fix: 'Answer it with status 401 and WWW-Authenticate: Bearer error="invalid_token", so that the agent renews it.',
  async run(exam) {
    requireLinking(exam);
    exam.require(CAPABILITY.catalogSearch);
    const client = exam.client(exam.options.transport, { token: 'not-a-token' });
    const refusal: unknown = await client.call('search_catalog', { query: 'milk' }).then(
      () => fail('The call was served, so a shopper whose token has expired is silently treated as a guest.'),
      (error) => error,
    );
    if (!(refusal instanceof BadAnswer)) throw refusal;
    const { status, headers } = refusal.response;
    if (status !== 401) fail(`It answered with status ${status}.`);
    if (!/\bBearer\b.*invalid_token/i.test(headers.get('www-authenticate') ?? '')) {
      fail(`Its WWW-Authenticate header is ${headers.get('www-authenticate') ?? 'missing'}.`);
    }
  },
};

export const OAUTH_CHECKS: CheckGroup = {
  name: 'Account linking',
  checks: [offered, resource, metadata, features, scopes, challenge],
};
