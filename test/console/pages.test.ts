import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SCREENS } from '../../src/console/screens/index.ts';
import { launchBrowser, PHONE, scrollsSideways, seriousFindings } from '../support/browser.ts';
import { present } from '../support/presence.ts';
import { CLARK, onPostgres, shopForTest } from '../support/shop.ts';
import { makeBusy } from './busy-shop.ts';
import { ownerOf } from './staff-client.ts';

const MARKUP = '"><img src=x id=injected><script>alert(1)</script>';

const PLAIN_PAGES = [
  ...SCREENS.map(({ path }) => path.replace(':key', 'new')).filter((path) => !/:|download/.test(path)),
  '/admin/orders?view=all',
  ...['calls', 'failures', 'searches', 'webhooks'].map((view) => `/admin/agents?view=${view}`),
];

describe.skipIf(!present.browser || onPostgres)(
  'every page is accessible, fits its window and keeps markup as text',
  () => {
    let browser;
    beforeAll(async () => {
      browser = await launchBrowser();
    });
    afterAll(() => browser?.close());

    async function inspector(owner) {
      const context = await browser.newContext({ baseURL: owner.url });
      await context.addCookies([{ name: 'staff_session', value: owner.cookies.get('staff_session'), url: owner.url }]);
      const page = await context.newPage();
      const faults = [];
      page.on('console', (message) => message.type() === 'error' && faults.push(`${page.url()}: ${message.text()}`));
      async function inspect() {
        const note = (fault) => faults.push(`${page.url()}: ${fault}`);
        if (await page.locator('#injected').count()) note('markup became an element');
        for (const viewport of [PHONE.viewport, { width: 1280, height: 800 }]) {
          await page.setViewportSize(viewport);
          if (await scrollsSideways(page)) note(`scrolls sideways at ${viewport.width}`);
        }
        (await seriousFindings(page)).forEach(note);
      }
      async function visit(paths) {
        for (const path of paths) {
          expect((await page.goto(path)).status(), path).toBe(200);
          await inspect();
        }
      }
      return { page, faults, inspect, visit };
    }

    test('in an empty shop', async () => {
      const { faults, visit } = await inspector(await ownerOf(await shopForTest({ empty: true })));
      await visit(PLAIN_PAGES);
      expect(faults).toEqual([]);
    }, 300_000);

    test('in a busy shop', async () => {
      const shop = await shopForTest();
      const owner = await ownerOf(shop);
      const pages = await makeBusy(shop, owner, MARKUP);
      const { page, faults, inspect, visit } = await inspector(owner);
      const unchanged = /settings\/(?!offers$)|new$|sign-in|account|try|readiness/;
      await visit([...PLAIN_PAGES.filter((path) => !unchanged.test(path)), ...Object.values(pages)]);
      await page.goto(pages.picking);
      expect(await page.getByText(MARKUP).count()).toBeGreaterThanOrEqual(2);

      await page.goto('/admin/try');
      await page.getByLabel('One ingredient').fill(`garlic\n${MARKUP}`);
      await page.getByRole('button', { name: 'Shop like an agent' }).click();
      await page.locator('summary', { hasText: 'create_cart' }).click();
      await inspect();
      await page.goto('/admin/readiness');
      await page.getByRole('button', { name: 'Run the checks' }).click();
      await page.getByText('Your shop is ready for agents').waitFor();
      await inspect();
      expect(faults).toEqual([]);
    }, 300_000);

    test('and saving a form as it stands changes nothing', async () => {
      const promotion = {
        title: 'Deal',
        starts: '2027-01-01T08:00',
        ends: '2027-03-01',
        stores: [CLARK, 'closed'],
        members_only: true,
      };
      const shop = await shopForTest({
        settings: {
          time_zone: 'Asia/Kolkata',
          checkout: { consents: [], tips: false, webhook_urls: ['https://example.com/hook?a=1,2'] },
          tax: { rates: [{ class: 'food', percent: 8.875, stores: [CLARK] }] },
          offers: [{ ...promotion, items: ['a,b', 'c'], buy: 2, for: 5 }],
          discount_codes: [{ ...promotion, code: 'TEN', percent_off: 10, combines: false }],
          policies: [{ type: 'faq', title: 'Questions', text: 'One.\n\nTwo.' }],
          synonyms: [['pop', 'soda, diet']],
          stores: { [CLARK]: { paused: true, delivery: { fee: 0 } } },
        },
      });
      const [admin, { page }] = [await shop.admin(), await inspector(await ownerOf(shop))];
      const state = async () => [(await admin('GET', '/settings')).body, (await admin('GET', '/stores')).body];
      const before = await state();
      async function save() {
        await page.getByRole('button', { name: 'Save' }).click();
        await page.getByRole('status').getByText(/saved/i).waitFor();
      }
      for (const path of PLAIN_PAGES.filter((path) => /settings\/\w+$/.test(path))) {
        await page.goto(path);
        if (await page.getByRole('button', { name: 'Save' }).count()) await save();
        const [entry] = await page.getByRole('link', { name: 'Edit', exact: true }).all();
        if (entry) await page.goto(await entry.getAttribute('href')).then(save);
      }
      for (const view of ['details', 'terms']) await page.goto(`/admin/stores/edit/${CLARK}?view=${view}`).then(save);
      expect(await state()).toEqual(before);
    }, 300_000);
  },
);
