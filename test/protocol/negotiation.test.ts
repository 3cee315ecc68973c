import { afterAll, describe, expect, test } from 'vitest';
import { codesOf, TRANSPORTS } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { GARLIC_CART } from '../support/demo.ts';
import { profileWith, startLoopbackServer } from '../support/loopback-server.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const withCart = (...entries) => ({
  ucp: { version: '2026-08-25', capabilities: { 'dev.ucp.shopping.cart': entries } },
});
const platform = await startLoopbackServer({
  '/cart-only': profileWith(['shopping.cart', 'shopping.fulfillment', 'shopping.unheard_of']),
  '/older': profileWith(['shopping.cart'], '2026-04-08'),
  '/newer': profileWith(['shopping.cart'], '2031-01-01'),
  '/two-versions': withCart({ version: '2031-01-01' }, { version: '2026-08-25' }),
  '/other-version': withCart({ version: '2026-04-08' }),
  '/other-owner': withCart({ version: '2026-08-25', schema: 'https://example.com/cart.json' }),
  '/malformed': { ucp: [] },
});
afterAll(() => platform.stop());

describe.each(TRANSPORTS)('over %s', (transport) => {
  const create = (path, options?) =>
    shop.agent.send('create_cart', GARLIC_CART, { transport, profile: platform.url + path, ...options });

  test.each([
    ['/older', 422, 'version_unsupported'],
    ['/newer', 422, 'version_unsupported'],
    ['/malformed', 422, 'profile_malformed'],
    ['/missing', 424, 'profile_unreachable'],
  ])('the profile %s is refused with %i %s', async (path, status, code) => {
    const refusal = await create(path);
    expect(refusal).toMatchObject({ status, error: { code, content: expect.any(String) } });
    expect(refusal.rpcCode).toBe(transport === 'mcp' ? -32001 : undefined);
  });

  test('a profile URL that is no URL is refused', async () => {
    expect(await create('', { profile: 'my agent' })).toMatchObject({
      status: 400,
      error: { code: 'invalid_profile_url' },
    });
  });

  test.each(['/cart-only', '/two-versions'])('with %s, a reply lists just what both sides have', async (path) => {
    expect((await create(path)).payload.ucp).toEqual({
      version: '2026-08-25',
      capabilities: { 'dev.ucp.shopping.cart': [{ version: '2026-08-25' }] },
    });
  });

  test('a capability that the two sides do not share is an outcome, in the shape of its operation', async () => {
    const profile = `${platform.url}/cart-only`;
    const search = await shop.agent.send('search_catalog', { query: 'milk' }, { transport, profile });
    expect(search.payload.products).toEqual([]);
    for (const { status, payload } of [search, await create('/other-version'), await create('/other-owner')]) {
      expect([status, payload.ucp.status, codesOf(payload)]).toEqual([200, 'error', ['capabilities_incompatible']]);
    }
  });

  test('a token is held to its scopes and its lifetime, and is never taken for a guest', async () => {
    const token = await shop.token('scenario-a@example.com', { scopes: ['dev.ucp.shopping.catalog.search:read'] });
    const refused = async (token) => {
      const { status, error, headers } = await create('/cart-only', { token });
      return [status, codesOf(error)[0], headers.get('www-authenticate')];
    };
    const scope = expect.stringContaining('error="insufficient_scope", scope="dev.ucp.shopping.cart:manage"');
    expect(await refused(token)).toEqual([403, 'insufficient_scope', scope]);
    const invalid = [401, 'identity_required', expect.stringContaining('error="invalid_token"')];
    expect(await refused('made-up')).toEqual(invalid);
    travelTo(Date.now() + 3_600_001);
    expect(await refused(token)).toEqual(invalid);
  });
});

test('REST needs the UCP-Agent header, and says how to write it', async () => {
  for (const headers of [{}, { 'ucp-agent': 'profile=https://example.com/agent' }]) {
    const { status, error } = await shop.agent.send(
      'search_locations',
      {},
      { transport: 'rest', profile: null, headers },
    );
    expect([status, error.code]).toEqual([400, 'invalid_profile_url']);
    expect(error.content).toContain('profile="https://');
  }
});
