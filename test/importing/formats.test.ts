import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { csv, grocer } from './support.ts';
import { workbook } from './workbook.ts';

const CLEAN = 'id,title,price,gtin\n012,"Jalapeño’s, hot",3.49,041220576463\npizza,"12"" Pizza",1249.50,\n';
const TABS = 'id\ttitle\tprice\tgtin\n012\tJalapeño’s, hot\t3.49 USD\t041220576463\npizza\t12" Pizza\t$1,249.50\t\n';
const G = 'xmlns:g="http://base.google.com/ns/1.0"';
const RSS = `\n<?xml version="1.0"?><rss ${G} xmlns:x="urn:x"><channel><title>Shop</title>
<item><g:id>012</g:id><title>Jalape&#241;o’s, hot</title><g:shipping><g:price>9 USD</g:price></g:shipping><g:price>3.49 USD</g:price><g:gtin>041220576463</g:gtin></item>
<item><x:price>1</x:price><title>Pizza!</title><g:title><![CDATA[12" Pizza]]></g:title><g:id>pizza</g:id><g:price>1249.50 USD</g:price></item></channel></rss>`;
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:shop="http://base.google.com/ns/1.0">
<entry><id>tag:1</id><shop:id>012</shop:id><title>Jalapeño’s, hot</title><shop:price>3.49 USD</shop:price><shop:gtin>041220576463</shop:gtin></entry>
<entry><shop:id>pizza</shop:id><id>tag:2</id><title>12" Pizza</title><shop:price>1249.5</shop:price></entry></feed>`;
const SHEET = [
  ['Price list'],
  [],
  [undefined, 'ID', 'Title', 'Price', 'GTIN'],
  [undefined, [12, '000'], 'Jalapeño’s, hot', [3.49, '"$"#,##0.00'], 41220576463],
  [
    undefined,
    'pizza',
    { xml: 't="inlineStr"><is><r><t>12" </t></r><r><t>Pizza</t></r></is>' },
    { xml: '><f>A1</f><v>1249.5</v>' },
  ],
];
const WINDOWS_1252 = Buffer.from(CLEAN.replace('’', '\x92'), 'latin1');

const SAME_FILE = {
  'tabs, with a bare inch mark': TABS,
  'a byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'CR alone': CLEAN.replaceAll('\n', '\r'),
  "Excel's Unicode text": Buffer.from(`\ufeff${TABS}`, 'utf16le'),
  'semicolons and decimal commas':
    'sep=;\nid;title;price;gtin\n012;Jalapeño’s, hot;3,49;041220576463\npizza;"12"" Pizza";1.249,50;',
  'pipes, padding and Ctrl-Z': `${TABS.replaceAll('\t', ' | ')}\x1a`,
  'a space before each quote': CLEAN.replace(/,(?! )/g, ', '),
  'titles, rules and a repeated header': `Price list\nPrinted on Monday, by Sam\n\n${CLEAN.replace('pizza', '---,---\n,,,\nid,title,price,gtin\npizza')}\n\n`,
  'other header spellings': CLEAN.replace('id,title,price', 'ID, Title [title] ,g:price'),
  'zeros lost to a spreadsheet': CLEAN.replace('012,', '12,').replace(',0412', ',412'),
  gzip: gzipSync(CLEAN),
  zip: zipSync({ 'feed/a.csv': strToU8(CLEAN), '__MACOSX/._a.csv': strToU8('x') }),
  RSS,
  'gzipped RSS': gzipSync(RSS),
  'RSS that declares its encoding': Buffer.from(
    RSS.trim().replace('"?>', '" encoding="windows-1252"?>').replace('’', '\x92'),
    'latin1',
  ),
  Atom: ATOM,
  'XLSX, behind a cover and a hidden sheet': workbook([
    { rows: [['Read me'], ['Hello']] },
    { rows: SHEET.slice(0, 4), hidden: true },
    { rows: SHEET },
  ]),
  'zipped XLSX': zipSync({ 'a.xlsx': workbook([{ rows: SHEET }]) }),
};

test('each way of saving a file gives what the clean one does', async () => {
  const { send, item } = await grocer({ products: CLEAN });
  expect(item('012')).toMatchObject({ title: 'Jalapeño’s, hot', price: 349, gtin: '041220576463' });
  expect(item('pizza')).toMatchObject({ title: '12" Pizza', price: 124_950 });
  const same = { outcome: 'dry_run', rows: 2, problems: [], concerns: [], changes: { products: { unchanged: 2 } } };
  for (const [name, file] of Object.entries(SAME_FILE)) {
    expect.soft(await send('products', file, { dry_run: true }), name).toMatchObject(same);
  }
  expect(await send('products', WINDOWS_1252, { dry_run: true, encoding: 'windows-1252' })).toMatchObject(same);
});

test('a file that cannot be read is refused with its cause', async () => {
  const { send, prices } = await grocer({ products: CLEAN });
  const sheet = { rows: SHEET };
  const refusals: [string | Uint8Array, RegExp][] = [
    ['\n\n', /empty/],
    ['id,title,price\n', /no rows/],
    [WINDOWS_1252, /Line 2 is not UTF-8.*windows-1252/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old Excel/],
    ['<!DOCTYPE html><html>Sign in</html>', /web page/],
    ['[{"id":1}]', /JSON/],
    ['id,title,price,Price\na,A,1,2\n', /"price" and "Price"/],
    ['id,title,Price (€)\na,A,1\n', /is in €, but the shop sells in USD/],
    ['id,title\na,A\n', /no column for price/],
    [RSS.replace('Pizza!', 'Salt & Pepper;'), /not well-formed on line 4/],
    [zipSync({ 'a.csv': strToU8(CLEAN), 'b.csv': strToU8(CLEAN) }), /a\.csv, b\.csv/],
    [workbook([sheet]).subarray(0, 600), /cut short/],
    [workbook([sheet, sheet]), /2 sheets/],
    ['id,title,price\na,"Big Pizza,1\nb,Pie,2\nc,Pizza 12",3\n', /Line 2 opens a quote that only closes on line 4/],
    [`id,title,price\n${','.repeat(2_200_000)}`, /Line 2 is longer than 2 MB/],
  ];
  for (const [file, cause] of refusals) {
    expect.soft(await send('products', file)).toMatchObject({ status: 400, content: expect.stringMatching(cause) });
  }
  expect(await prices()).toEqual({ '012': 349, pizza: 124_950 });
});

test('a file that is cut short waits for confirmation, and its last row is never loaded', async () => {
  const whole = csv('id,title,price', 400, (n) => `p${n},Item ${(n * 7919) % 1000},12.99`);
  const { send, item } = await grocer({ products: whole });
  const zipped = gzipSync(whole);
  const cuts = [
    whole.slice(0, -2),
    whole.slice(0, -5),
    whole.slice(0, -10),
    zipped.subarray(0, -20),
    `${whole}x,"Open,1\n`,
    RSS.slice(0, -40),
  ];
  for (const file of cuts) {
    const { status, concerns } = await send('products', file);
    expect.soft([status, concerns[0]]).toEqual([409, expect.stringMatching(/cut short|never closed/)]);
  }
  expect((await send('products', whole.trim())).outcome).toBe('applied');
  expect((await send('products', cuts[0], { confirm: true, delta: true })).outcome).toBe('applied');
  expect(item('p399').price).toBe(1299);
});

test('a first quote far down a file changes neither its rows nor their lines', async () => {
  const { send, item } = await grocer();
  const file = csv(
    'id,title,price',
    9000,
    (n) => `p${n},${n === 7000 ? '"Nuts, salted"' : 'Item'},${n % 4000 ? 2 : 'x'}`,
  );
  for (const ending of ['\n', '\r\n']) {
    const { rows, problems } = await send('products', file.replaceAll('\n', ending));
    expect([rows, problems.map(({ line }) => line)]).toEqual([9000, [2, 4002, 8002]]);
    expect(item('p7000').title).toBe('Nuts, salted');
  }
});

test('line numbers count the line breaks within cells', async () => {
  const { send, item } = await grocer();
  const { problems } = await send(
    'products',
    'id,title,price,description\na,A,1,"Fresh, crisp, sweet, red\r\nand, of course, local"\n\nb,B,free,\n',
  );
  expect(problems).toMatchObject([{ line: 5, column: 'price', value: 'free' }]);
  expect(item('a').description).toBe('Fresh, crisp, sweet, red\nand, of course, local');
});

test("a workbook's dates, currencies and unworked formulas keep their meaning", async () => {
  const { send, item } = await grocer();
  const header = ['id', 'title', 'price', 'sale_price', 'sale_end', 'quantity', 'snap_eligible'];
  const rows = (day) => [
    header,
    ['a', 'A', 2.49, 1.99, [day, 'dd/mm/yyyy'], 1.125, true],
    ['b', 'B', [2, '#,##0.00\\ [$€-407]']],
    ['c', 'C', 2, { xml: '><f>C4*0.9</f>' }],
  ];
  for (const file of [
    workbook([{ rows: rows(46_419) }]),
    workbook([{ rows: rows(46_419 - 1462) }], { date1904: true }),
  ]) {
    const { problems } = await send('products', file);
    expect(problems).toMatchObject([
      { line: 3, cause: expect.stringContaining('€') },
      { line: 4, value: '=C4*0.9' },
    ]);
    expect(item('a')).toMatchObject({
      price: 249,
      saleEnd: Date.parse('2027-02-02'),
      stock: 1.125,
      snapEligible: true,
    });
  }
});

test('an XML delta leaves alone what an item omits, and a late element is still read', async () => {
  const { send, item } = await grocer({ products: csv('id,title,price,brand', 3000, (n) => `p${n},Item,2,Acme`) });
  const items = csv('', 2999, (n) => `<item><g:id>p${n}</g:id><g:price>2.10</g:price>${' '.repeat(50)}</item>`);
  const last = `<item><g:id>p2999</g:id><g:brand/><g:image_link>https://a.example/1 2.png</g:image_link><g:additional_image_link>b.jpg</g:additional_image_link>
    <g:consumer_notice><g:notice_type>prop_65</g:notice_type><g:notice_message>Lead</g:notice_message></g:consumer_notice>
    <description>&lt;p>Crisp &amp;amp; &lt;b>red&lt;/b>&lt;/p>&lt;script>x()&lt;/script></description><link>javascript:x()</link></item>`;
  await send('products', `<rss ${G}><channel>${items}${last}</channel></rss>`, { delta: true });
  expect(item('p0')).toEqual({ id: 'p0', title: 'Item', price: 210, brand: 'Acme' });
  expect(item('p2999')).toEqual({
    id: 'p2999',
    title: 'Item',
    price: 200,
    description: 'Crisp & red',
    images: ['https://a.example/1%202.png', '/images/b.jpg'],
    notices: [{ type: 'prop_65', text: 'Lead' }],
  });
});
