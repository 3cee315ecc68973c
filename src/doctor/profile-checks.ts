import { CAPABILITY, PROFILE_PATH, UCP_VERSION } from '../ucp.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader, skip, warn } from './check.ts';
import { Profile } from './shapes.ts';

const GROCERY_CAPABILITIES = [
  CAPABILITY.locationSearch,
  CAPABILITY.locationLookup,
  CAPABILITY.catalogSearch,
  CAPABILITY.cart,
];

const readProfile = reader(Profile);

const served: Check = {
  id: 'profile.served',
  title: 'The profile is served as JSON, with no redirect',
  fix: `Make sure that the server runs, and that ${PROFILE_PATH} at this very host reaches it through any proxy or firewall.`,
  async run(exam) {
    const url = exam.origin.origin + PROFILE_PATH;
    const response = await exam.get(url);
    exam.found.document = await exam.json(url, response);
    exam.found.profileHeaders = response.headers;
    const type = response.headers.get('content-type');
    if (!type?.includes('json'))
      fail(`Its Content-Type is ${type ?? 'missing'}.`, 'Send Content-Type: application/json.');
  },
};

const shape: Check = {
  id: 'profile.shape',
  title: 'It has the fields that UCP requires',
  fix: "Correct that field. The release's profile.json schema defines them all.",
  run({ found }) {
    needs(found.profileHeaders, 'the profile');
    found.published = readProfile('the profile', found.document);
  },
};

const version: Check = {
  id: 'profile.version',
  title: `It offers UCP ${UCP_VERSION} throughout`,
  fix: `Serve ${UCP_VERSION}, or link its profile from supported_versions, and give each dev.ucp entry that version.`,
  async run(exam) {
    const published = needs(exam.found.published, 'the profile');
    const url = published.ucp.version === UCP_VERSION ? undefined : published.ucp.supported_versions?.[UCP_VERSION];
    const profile = url ? readProfile(url, await exam.json(url, await exam.get(url))) : published;
    if (profile.ucp.version !== UCP_VERSION) fail(`Its version is ${profile.ucp.version}.`);
    exam.found.profile = profile;
    failOnAny(
      Object.entries({ ...profile.ucp.services, ...profile.ucp.capabilities }).map(([name, entries]) => {
        const other = name.startsWith('dev.ucp.') && entries.find((entry) => entry.version !== UCP_VERSION);
        return other && `${name} has the version ${other.version}.`;
      }),
    );
  },
};

const caching: Check = {
  id: 'profile.caching',
  title: 'Agents may cache it',
  fix: 'Send Cache-Control: public, max-age=300 and an ETag with the profile, and let any proxy pass them on.',
  run({ found }) {
    const headers = needs(found.profileHeaders, 'the profile');
    const header = headers.get('cache-control') ?? fail('It has no Cache-Control header.');
    const directives = header.toLowerCase().split(/\s*,\s*/);
    const maxAge = Number(directives.find((entry) => entry.startsWith('max-age='))?.replace(/\D/g, '') ?? 0);
    if (!directives.includes('public') || maxAge < 60 || /private|no-store|no-cache/i.test(header)) {
      fail(`Its Cache-Control is "${header}". UCP wants public, a max-age of 60 or more, and nothing that forbids it.`);
    }
    if (!headers.has('etag') && !headers.has('last-modified')) warn('It has neither ETag nor Last-Modified.');
    return header;
  },
};

const capabilities: Check = {
  id: 'profile.capabilities',
  title: "It lists the grocery flow's capabilities",
  fix: 'Serve the missing capabilities, and list them under ucp.capabilities.',
  run(exam) {
    failOnAny(GROCERY_CAPABILITIES.map((name) => !exam.offers(name) && `${name} is missing.`));
  },
};

const endpoints: Check = {
  id: 'profile.endpoints',
  title: 'Agents can use its endpoints',
  fix: 'List public HTTPS endpoints, with no trailing slash for REST. In ucp-grocer, set UCP_GROCER_PUBLIC_URL.',
  run(exam) {
    const offered = Object.entries(needs(exam.found.profile, 'the profile').ucp.services);
    const services = Object.fromEntries(
      offered.map(([name, entries]) => [name, entries.filter(({ transport }) => /^(mcp|rest)$/.test(transport))]),
    );
    const shopping = services['dev.ucp.shopping'] ?? [];
    if (shopping.length === 0) fail('dev.ucp.shopping has neither an MCP nor a REST endpoint.');
    for (const { transport, endpoint } of Object.values(services).flat()) {
      if (!endpoint) fail(`An entry for ${transport} has no endpoint.`);
      exam.checkUrl(`the ${transport} endpoint`, endpoint);
      if (transport === 'rest' && endpoint.endsWith('/')) fail(`The REST endpoint ${endpoint} ends in a slash.`);
    }
    exam.found.services = services;
    return shopping.map(({ transport, endpoint }) => `${transport} at ${endpoint}`).join(', ');
  },
};

const keys: Check = {
  id: 'profile.keys',
  title: 'It publishes public signing keys',
  fix: 'List the public half of each signing key under both keys and signing_keys.',
  run(exam) {
    const { keys = [], signing_keys: olderKeys = [] } = needs(exam.found.profile, 'the profile');
    const leaked = [...keys, ...olderKeys].find((key) => 'd' in key || 'k' in key);
    if (leaked)
      fail(`The key "${leaked.kid}" has its private part.`, 'Withdraw that key now, and sign with a new one.');
    if (keys.length === 0 && exam.offers(CAPABILITY.order))
      fail('It has nothing under keys, and order webhooks must be signed.');
    if (keys.length + olderKeys.length === 0) skip('there are none, and only orders need them');
    if (keys.length === 0) warn('They are under signing_keys only, and this release of UCP reads keys.');
    if (olderKeys.length === 0) warn("They are under keys only, and Google's guides name signing_keys.");
  },
};

export const PROFILE_CHECKS: CheckGroup = {
  name: 'Profile',
  checks: [served, shape, version, caching, capabilities, endpoints, keys],
};
