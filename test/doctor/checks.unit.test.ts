import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { runDoctor } from '../../src/doctor/doctor.ts';
import { FAULTS } from './faults.ts';
import { atProfile, findingsOf, startFaultyShop } from './faulty-shop.ts';

let faulty;
beforeAll(async () => {
  faulty = await startFaultyShop();
});
afterAll(() => faulty.stop());
beforeEach(() => {
  Object.assign(faulty, { fault: {}, exchanges: [] });
});

async function examine({ shopper, ...options }: any = {}) {
  const token = shopper && (await faulty.shop.token(`scenario-${shopper}@example.com`));
  return runDoctor(faulty.url, { token, maxLatencyMs: 60_000, ...options });
}

const skipped = ({ checks }) => checks.filter(({ status }) => status === 'skip').map(({ id }) => id);
const TLS = ['tls.certificate', 'tls.version'];

test.each([
  [{}, ['locations.messages', 'locations.addresses']],
  [{ shopper: 'a' }, ['locations.messages']],
  [{ shopper: 'b', transport: 'rest' }, ['locations.addresses', 'catalog.rest']],
  [{ shopper: 'c', postalCode: '60657' }, ['locations.addresses']],
])('the demo is sound with %j, and only what cannot apply is skipped', async (options, inapplicable) => {
  const report = await examine(options);
  expect(report.checks.filter(({ fix }) => fix)).toEqual([]);
  expect([report.ok, skipped(report)]).toEqual([true, [...TLS, ...inapplicable]]);
});

test.each(FAULTS)('%s alone, saying %s', async (finding, detail, fault, options) => {
  faulty.fault = fault;
  const report = await examine(options);
  expect(findingsOf(report)).toEqual([finding]);
  expect(report.checks.find(({ fix }) => fix).detail).toContain(detail);
  expect(report.ok).toBe(finding.startsWith('warn'));
  expect(await faulty.shop.database.read.selectFrom('carts').select('id').execute()).toEqual([]);
  expect(faulty.exchanges.filter(({ tool, path }) => /checkout|order/.test(tool ?? path))).toEqual([]);
});

test('every check has a fault that it finds', async () => {
  const broken = new Set([...FAULTS.map(([finding]) => finding.split(' ')[1]), ...TLS]);
  expect((await examine()).checks.map(({ id }) => id).sort()).toEqual([...broken].sort());
});

test.each([
  [
    'answers with event streams',
    {
      after(exchange) {
        if (exchange.path !== '/mcp' || !exchange.json) return;
        exchange.headers['content-type'] = 'text/event-stream';
        exchange.bytes = `event: message\ndata: ${JSON.stringify(exchange.json)}\n\n`;
      },
    },
  ],
  [
    'lists its tools in pages',
    {
      after({ sent, json }) {
        if (sent?.method !== 'tools/list') return;
        const { tools } = json.result;
        json.result = sent.params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: '2' };
      },
    },
  ],
  [
    'offers only REST',
    atProfile(({ json }) => Object.values(json.ucp.services).map((entries: any) => entries.shift())),
  ],
  [
    "has no guest profile, and fetches the doctor's",
    { before: (exchange) => exchange.path.endsWith('/ucp-agent') && Object.assign(exchange, { status: 404 }) },
  ],
  [
    'has moved on to a later release, and links this one',
    atProfile(({ json: { ucp } }) =>
      Object.assign(ucp, {
        version: '2027-06-01',
        supported_versions: { [ucp.version]: `${faulty.url}/.well-known/ucp?old` },
      }),
    ),
  ],
])('a server that %s is sound too', async (_what, fault) => {
  faulty.fault = fault;
  const report = await examine();
  expect(report.checks.filter(({ fix }) => fix)).toEqual([]);
  expect(skipped(report)).not.toContain('cart.gone');
});
