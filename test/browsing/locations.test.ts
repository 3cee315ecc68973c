import { describe, expect, test } from 'vitest';
import { codesOf, lines } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { shopForTest, useShop } from '../support/shop.ts';

const STORES = `Store code,Business name,Address line 1,Locality,Administrative area,Country / Region,Postal code,Latitude,Longitude,Monday hours,Friday hours,Special hours,Time zone,Pickup,Amenities,Delivery postal codes,Delivery radius
LOOP,Lakeside Loop,1 State St,Chicago,IL,US,60603,41.88,-87.63,"08:00-12:00, 14:00-20:00",22:00-02:00,"2031-03-10: x, 2031-03-15: 09:00-10:00",America/Chicago,yes,"parking, wi-fi",606*,
NORTH,Lakeside Évanston,9 Davis St,Evanston,IL,US,60201,42.05,-87.68,00:00-24:00,,,America/Chicago,yes,parking,,3 km
DARK,Secret Depot,2 Dock Rd,Chicago,IL,US,60608,41.85,-87.67,,,,America/Chicago,no,,60608,
WEST,Lakeside Denver,5 Colfax Ave,Denver,CO,US,80202,39.75,-105.0,08:00-20:00,,,America/Denver,yes,,10001,
NOWHERE,Lakeside Van,,,,US,,,,,,,,yes,,,`;

const shop = useShop({
  stores: STORES,
  products: 'id,title,price\nmilk,Milk,1.00\neggs,Eggs,2.00',
  inventory:
    'store_code,id,availability\nLOOP,milk,in_stock\nLOOP,eggs,in_stock\nNORTH,milk,in_stock\nNORTH,eggs,out_of_stock\nDARK,milk,in_stock\nWEST,eggs,in_stock\nNOWHERE,eggs,out_of_stock',
});
const idsOf = (list) => list.map(({ id }) => id);
const search = async (input, agent = shop.agent) => idsOf((await agent.call('search_locations', input)).locations);
const postal = (postal_code) => ({ serves: { address: { postal_code } } });

describe('search_locations', () => {
  test('gives a guest the public stores, page by page', async () => {
    const first = await shop.agent.call('search_locations', { pagination: { limit: 3 } });
    expect(first.pagination).toMatchObject({ has_next_page: true, total_count: 4 });
    expect(first).not.toHaveProperty('buyer_address_locations');
    const pagination = { limit: 3, cursor: first.pagination.cursor };
    const second = await shop.agent.call('search_locations', { pagination });
    expect(second.pagination).toEqual({ has_next_page: false, total_count: 4 });
    expect(idsOf([...first.locations, ...second.locations])).toEqual(['LOOP', 'NORTH', 'WEST', 'NOWHERE']);
    const { error } = await shop.agent.send('search_locations', { query: 'Denver', pagination });
    expect(error.path).toBe('$.location.pagination.cursor');
  });

  test.each([
    ['a postal code, nearest first', postal('60614'), ['LOOP', 'NORTH']],
    ['another postal code', postal('60202'), ['NORTH', 'LOOP']],
    ['ZIP+4', postal(' 60202-1234'), ['NORTH', 'LOOP']],
    ['a far postal code that a store delivers to', postal('10001'), ['WEST']],
    ['a postal code that none serves', postal('94103'), []],
    ['the same digits abroad', { serves: { address: { postal_code: '60614', address_country: 'DE' } } }, []],
    ['a region by its code', { serves: { address: { address_region: 'co' } } }, ['WEST']],
    ['a region by its name', { serves: { address: { address_region: 'Illinois' } } }, ['LOOP', 'NORTH']],
    ['a point', { serves: { point: { latitude: 42.04, longitude: -87.68 } } }, ['NORTH', 'LOOP']],
    ['a town, without its accent', { query: 'the store in evanston' }, ['NORTH']],
    ['a street', { query: 'Colfax' }, ['WEST']],
    ['a store code', { query: 'LOOP' }, ['LOOP']],
    ['a postal code in the query, where no store stands', { query: 'stores near 60202' }, ['NORTH', 'LOOP']],
    ['the name of a hidden site', { query: 'Secret Depot' }, []],
    ['a query, which loosens no predicate', { query: 'Denver', ...postal('60614') }, []],
    ['a context, which is no predicate', { context: { postal_code: '80202' } }, ['LOOP', 'NORTH', 'WEST', 'NOWHERE']],
    ['one amenity', { filters: { amenities: ['dev.ucp.amenity.parking'] } }, ['LOOP', 'NORTH']],
    ['two amenities', { filters: { amenities: ['dev.ucp.amenity.parking', 'dev.ucp.amenity.wi_fi'] } }, ['LOOP']],
    ['an amenity that nobody has', { filters: { amenities: ['com.example.sauna'] } }, []],
    ['one item', { filters: { items: ['eggs'] } }, ['LOOP', 'WEST']],
    ['two items', { filters: { items: ['eggs', 'milk'] } }, ['LOOP']],
    ['an unknown item', { filters: { items: ['milk', 'none'] } }, []],
  ])('by %s', async (_, input, expected) => {
    expect(await search(input)).toEqual(expected);
  });

  test('measures distance on the ellipsoid, and includes the limit', async () => {
    // A degree of latitude from 40.88° is 111,061 m on WGS 84, and 111,195 m on a sphere.
    const within = (max, center = { latitude: 40.88, longitude: -87.63 }) => search({ distance: { center, max } });
    expect(await within(111_100)).toEqual(['LOOP']);
    expect(await within(111_000)).toEqual([]);
    expect(await within(0, { latitude: 41.88, longitude: -87.63 })).toEqual(['LOOP']);
    expect(await within(1e9)).toEqual(['LOOP', 'NORTH', 'WEST']);
  });

  test.each([
    ['2031-03-03T08:00:00-06:00', ['LOOP', 'NORTH']],
    ['2031-03-03T15:00:00Z', ['LOOP', 'NORTH', 'WEST']],
    ['2031-03-03T12:00:00-06:00', ['NORTH', 'WEST']],
    ['2031-03-03T23:59:30-06:00', ['NORTH']],
    ['2031-03-08T01:59:00-06:00', ['LOOP']],
    ['2031-03-08T02:00:00-06:00', []],
    // Closed by an exception, on the day after the clocks go forward.
    ['2031-03-10T09:30:00-05:00', ['NORTH', 'WEST']],
    // An exception takes over at midnight, and so ends the night before.
    ['2031-03-15T01:00:00-05:00', []],
    ['2031-03-15T09:30:00-05:00', ['LOOP']],
  ])('finds those open at %s', async (open_at, expected) => {
    expect(await search({ filters: { hours: { open_at } } })).toEqual(expected);
  });

  test.each([
    [{ serves: {} }, '$.serves'],
    [{ serves: { address: { postal_code: '60614' }, point: { latitude: 1, longitude: 1 } } }, '$.serves'],
    [{ serves: { address: {} } }, '$.serves.address'],
    [postal('Chicago'), '$.serves.address.postal_code'],
    [{ serves: { address: { address_country: 'Atlantis' } } }, '$.serves.address.address_country'],
    [{ serves: { polygon: [] } }, '$.serves.polygon'],
    [{ distance: { center: { latitude: 91, longitude: 0 }, max: 1 } }, '$.distance.center.latitude'],
    [{ filters: { rating: 5 } }, '$.filters.rating'],
    [{ filters: { hours: { open_at: '2031-03-03T08:00:00' } } }, '$.filters.hours.open_at'],
    [{ filters: { items: ['milk', 'milk'] } }, '$.filters.items'],
  ])('refuses %j, which it cannot evaluate', async (input, path) => {
    const { status, error } = await shop.agent.send('search_locations', input, { transport: 'rest' });
    expect([status, error.path]).toEqual([400, path]);
  });

  test('drops special hours once they are past', async () => {
    const datesAt = async (instant) => {
      travelTo(instant);
      const { locations } = await shop.agent.call('lookup_locations', { ids: ['LOOP'] });
      return locations[0].exception_hours?.map(({ valid_from }) => valid_from);
    };
    expect(await datesAt('2031-03-10T23:00:00-05:00')).toEqual(['2031-03-10', '2031-03-15']);
    expect(await datesAt('2031-03-13T12:00:00-05:00')).toEqual(['2031-03-15']);
    expect(await datesAt('2031-04-01T12:00:00-05:00')).toBeUndefined();
  });

  test('knows British postcodes by their district', async () => {
    const { agent } = await shopForTest({
      settings: { country: 'GB' },
      stores: 'Store code,Business name,Postcode,Delivery postal codes\nA,Angel,N1 9LQ,N1\nL,Leeds,LS1 4DY,LS*',
    });
    expect(await search(postal('n19gu'), agent)).toEqual(['A']);
    expect(await search(postal('LS6 1AA'), agent)).toEqual(['L']);
    expect(await search(postal('EH1 1YZ'), agent)).toEqual([]);
  });
});

describe('lookup_locations', () => {
  test('gives each public store once, applies predicates, and does not admit to a hidden site', async () => {
    const found = await shop.agent.call('lookup_locations', { ids: ['WEST', 'LOOP', 'WEST', 'DARK', 'none'] });
    expect(found.locations.map(({ id, inputs }) => [id, inputs])).toEqual([
      ['WEST', [{ id: 'WEST' }]],
      ['LOOP', [{ id: 'LOOP' }]],
    ]);
    expect(codesOf(found)).toEqual(['not_found', 'not_found']);
    const near = await shop.agent.call('lookup_locations', { ids: ['WEST', 'LOOP'], ...postal('60614') });
    expect([idsOf(near.locations), near.messages]).toEqual([['LOOP'], undefined]);
  });

  test('serves the first 100 ids of a longer batch, and says so', async () => {
    const ids = ['LOOP', ...Array.from({ length: 99 }, (_, index) => `x${index}`), 'WEST', 'NORTH'];
    const { locations, messages } = await shop.agent.call('lookup_locations', { ids });
    expect(idsOf(locations)).toEqual(['LOOP']);
    expect(messages.at(-1)).toMatchObject({ code: 'batch_limit_applied', content: expect.stringMatching(/100.* 2 /) });
  });
});

describe('saved places', () => {
  const address = (id, usedAt, more?) => ({ id, name: id, usedAt, address: { postal_code: '60614' }, ...more });

  test('are the preferred one, then the most recently used, ten at most', async () => {
    const addresses = Array.from({ length: 12 }, (_, index) => address(`a${index}`, index, { preferred: index === 0 }));
    const stores = ['NORTH', 'DARK', 'CLOSED', 'LOOP'].map((id, usedAt) => ({ id, usedAt }));
    const agent = shop.agent.with({ token: await shop.token('many@example.com', { addresses, stores }) });
    const saved = async () => {
      const found = await agent.call('search_locations', {});
      return [found.locations, found.buyer_address_locations].map((list) => idsOf(list).join(' '));
    };
    expect(await saved()).toEqual(['LOOP NORTH', 'a0 a11 a10 a9 a8 a7 a6 a5 a4 a3']);
    for (const context of [{ buyer_address_location: 'a1' }, { location: 'NORTH' }]) {
      await agent.call('create_cart', { context, line_items: lines({ milk: 1 }) });
    }
    expect(await saved()).toEqual(['NORTH LOOP', 'a0 a1 a11 a10 a9 a8 a7 a6 a5 a4']);
  });

  test('are closed to other shoppers and to guests', async () => {
    await shop.token('owner@example.com', { addresses: [address('mine', 0)] });
    for (const token of [undefined, await shop.token('other@example.com')]) {
      const found = await shop.agent.call('lookup_locations', { ids: ['mine'] }, { token });
      expect([found.buyer_address_locations, codesOf(found)]).toEqual([undefined, ['not_found']]);
      const context = { buyer_address_location: 'mine' };
      expect(codesOf(await shop.agent.call('search_catalog', { query: 'milk', context }, { token }))).toContain(
        'location_not_found',
      );
    }
  });
});
