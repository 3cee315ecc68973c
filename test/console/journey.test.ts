import { expect, onTestFinished, test } from 'vitest';
import { BUYER } from '../checkout/buying.ts';
import { Agent, lines } from '../support/agent.ts';
import { launchBrowser, PHONE } from '../support/browser.ts';
import { present } from '../support/presence.ts';
import { storageForTest } from '../support/shop.ts';
import { OWNER } from './staff-client.ts';

const SPREADSHEET = `Item No,Item Name,Shelf Ticket,Dept,Sold by,Average weight,Aisle
100,Whole Milk 1 gal,$4.00,Dairy,,,12
101,Reduced Fat Milk 1 gal,$3.50,Dairy,,,12
200,Ribeye Steak,$10.00,Meat,lb,1,3
300,Penne 1 lb,$3.00,Pantry,,,7
400,Mystery Tin,ask,Pantry,,,7
`;

test.skipIf(!present.browser)(
  "from an empty shop and one spreadsheet to an agent's order, picked and handed over",
  async () => {
    const storage = await storageForTest();
    await storage.cli(['init', '--name', 'Corner Grocery']);
    const server = await storage.serve();
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const faults = [];
    async function open(url, options = {}) {
      const page = await (await browser.newContext(options)).newPage();
      page.setDefaultTimeout(20_000);
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
      await page.goto(url);
      const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
      const follow = (name, within = page) => within.getByRole('link', { name }).first().click();
      return { page, press, follow, see: (text) => page.getByText(text).first().waitFor() };
    }

    const owner = await open(/http\S+\/admin\/welcome\/\w+/.exec(server.stdout())[0]);
    await owner.page.getByLabel('Your name').fill(OWNER.name);
    await owner.page.getByLabel('E-mail address').fill(OWNER.email);
    await owner.page.getByLabel('Password').fill(OWNER.password);
    await owner.press('Create account');

    await owner.follow('Add your store');
    await owner.page.getByLabel('Street address').fill('1 North Ave');
    await owner.page.getByLabel('Postal code', { exact: true }).fill('60614');
    await owner.press('Save');
    await owner.see('The store has been saved');

    await owner.follow('Home');
    await owner.follow('Import your products');
    await owner.page.waitForURL('**/admin/import');
    await owner.page.locator('input[type=file]').setInputFiles(storage.file('shelf.csv', SPREADSHEET));
    await owner.page.getByLabel('Item No').selectOption('id');
    await owner.page.getByLabel('Shelf Ticket').selectOption('price');
    await owner.press('See what would change');
    await owner.see('Nothing has changed yet');
    await owner.see('Line 6');
    const agent = new Agent(server.url);
    const find = async (query) => (await agent.call('search_catalog', { query })).products[0]?.variants[0].id;
    expect(await find('penne')).toBeUndefined();
    await owner.press('Import this file');
    await owner.see('The file is imported');

    await owner.follow('Staff');
    await owner.follow('Add a person');
    await owner.page.getByLabel('Name', { exact: true }).fill('Test Picker');
    await owner.page.getByLabel('E-mail address').fill('picker@example.com');
    await owner.press('Add and get their link');
    const picker = await open(await owner.page.locator('.copyable code').textContent(), PHONE);
    await picker.page.getByLabel('Password').fill('a long picker password');
    await picker.press('Save and sign in');
    await picker.see('Nothing to pick');

    const goods = { [await find('whole milk')]: 1, [await find('ribeye')]: 1, [await find('penne')]: 2 };
    const checkout = await agent.call('create_checkout', { line_items: lines(goods), buyer: BUYER });
    const shopper = await open(checkout.continue_url, PHONE);
    // A day whose slots are not about to close.
    await shopper.page.locator('[name=day]').nth(2).check();
    await shopper.page
      .getByRole('group', { name: /^Times on/ })
      .locator('label')
      .first()
      .click();
    await shopper.press('Review order');
    await shopper.page.getByRole('button', { name: 'Place order' }).click();
    await shopper.see('Thank you');

    // The picker does not load the page again.
    await picker.follow('Test Buyer');
    await picker.see('0 of 3 done');
    expect(await picker.page.getByRole('heading', { name: 'Aisle' }).allTextContents()).toEqual([
      'Aisle 3',
      'Aisle 7',
      'Aisle 12',
    ]);
    const line = (title) => picker.page.getByRole('listitem').filter({ hasText: title });
    await line('Ribeye').getByLabel('Weight').fill('0.85');
    await picker.press('Picked', line('Ribeye'));
    await picker.see('1 of 3 done');
    await picker.press('Picked', line('Penne'));
    await picker.see('2 of 3 done');
    await picker.follow('Short', line('Whole Milk'));
    await picker.page.getByLabel('Reduced Fat Milk').check();
    await picker.press('Save');
    await picker.see('3 of 3 done');
    await picker.press('Order is ready');
    await picker.see('Collect $18.00');
    await picker.press('Handed over');
    await picker.see('is handed over');

    await shopper.page.reload();
    await shopper.see('Reduced Fat Milk');
    await shopper.see('$18.00');
    await owner.follow('Home');
    await owner.see('Next orders');
    await owner.follow('Changes');
    await owner.see('Test Picker (picker@example.com)');
    expect(faults).toEqual([]);
  },
  180_000,
);
