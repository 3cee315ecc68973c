import { present } from './presence.ts';

const NEEDS = {
  postgres: 'the PostgreSQL run of the suite: no initdb on PATH',
  browser: 'the browser tests: no chromium on PATH, and CHROMIUM is not set',
  schemas: 'checking replies against the official schemas: no ../shared/ucp',
  guides: "replaying the guides' own text: no ../shared/guides",
  data: 'the tests on real catalogs and feeds: no ../shared/data',
  openssl: 'the TLS tests: no openssl on PATH',
  judges:
    "the MCP conformance scenarios and Shopify's client: they need npm ci in .ci/judges, and Node 22 or later " +
    '(this one, or the one that UCP_GROCER_JUDGES_NODE names)',
};

export default function reportLeftOut() {
  const leftOut = Object.entries(NEEDS)
    .filter(([name]) => !present[name])
    .map(([, need]) => `Left out: ${need}`)
    .join('\n');
  if (leftOut && process.env.UCP_GROCER_TEST_ALL) throw new Error(leftOut);
  return () => console.log(leftOut || 'No part of the suite was left out.');
}
