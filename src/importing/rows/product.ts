import type { Item } from '../../catalog/item.ts';
import { parseMeasure, UNITS } from '../../catalog/measure.ts';
import type { Field } from '../fields.ts';
import type { WeightUnit } from '../mapping/header-units.ts';
import { BadValue } from '../values/bad-value.ts';
import { FORMULA_ERROR, parseCode } from '../values/codes.ts';
import { withoutEntities, withoutMarkup } from '../values/html.ts';
import { parseImageLink, parseLink } from '../values/links.ts';
import { plainDigits } from '../values/numbers.ts';
import { weightIn } from '../values/weights.ts';
import { parseBoolean, parseNotices, parseSoldBy, type SoldBy } from '../values/words.ts';
import { legalAge, restrictedByCategory } from './age.ts';
import type { Cells } from './cells.ts';
import type { Parsers } from './parsers.ts';

const MAX_TITLE_LENGTH = 500;

const PLAIN_TEXTS = [
  ['unit_pricing_measure', 'unitMeasure'],
  ['unit_pricing_base_measure', 'unitBaseMeasure'],
  ['tax_class', 'taxClass'],
] as const satisfies [Field, keyof Item][];

/** Lays what a row says of the product itself, apart from its prices and stock, over `item`. */
export function readProduct(cells: Cells, parsers: Parsers, item: Partial<Item>): void {
  if (cells.has('title')) item.title = readTitle(cells);
  if (!item.title) cells.refuse('title', 'is empty, and a product needs a title');
  if (FORMULA_ERROR.test(item.title)) cells.refuse('title', "is a spreadsheet's error, and not a title");
  if (item.title.length > MAX_TITLE_LENGTH) cells.refuse('title', `is longer than ${MAX_TITLE_LENGTH} characters`);
  for (const [field, key] of PLAIN_TEXTS) if (cells.has(field)) item[key] = cells.optionalText(field);
  if (cells.has('brand')) item.brand = readName(cells, 'brand');
  if (cells.has('description')) item.description = cells.value('description', withoutMarkup);
  if (cells.has('google_product_category'))
    item.googleCategory = cells.value('google_product_category', parseGoogleCategory);
  if (cells.has('link')) item.link = cells.value('link', parseLink) ?? parsers.leaveOutLink(cells.text('link'));
  if (cells.has('item_group_id')) item.groupId = readOptionalCode(cells, 'item_group_id');
  if (cells.has('merchant_item_id')) item.merchantItemId = readOptionalCode(cells, 'merchant_item_id');
  if (cells.has('size')) {
    const size = cells.optionalText('size')?.replace(/^(\d+)\.00?$/, '$1');
    item.size = size && [size, cells.optionalText('size_uom') ?? []].flat().join(' ');
  }
  if (cells.has('product_type') || cells.has('department')) item.category = readCategory(cells);
  if (cells.has('image_link')) {
    const images = [
      ...cells.texts('image_link'),
      ...cells
        .texts('additional_image_link')
        .flatMap((text) => text.split(/,\s*(?=https?:|\/)|(?<=\.(?:png|jpe?g|webp|gif|avif)),\s*/i)),
    ].flatMap((text) => parseImageLink(text) ?? parsers.leaveOutLink(text) ?? []);
    item.images = images.length > 0 ? images : undefined;
  }
  if (cells.has('consumer_notice')) {
    item.notices = cells.value('consumer_notice', parseNotices, cells.texts('consumer_notice').join() || undefined);
  }
  if (cells.has('deposit')) item.deposit = cells.value('deposit', parsers.price)?.amount || undefined;
  if (cells.has('snap_eligible')) item.snapEligible = cells.value('snap_eligible', parseBoolean);
  if (cells.has('max_quantity')) item.maxQuantity = cells.value('max_quantity', parsers.count) || undefined;
  if (cells.has('popularity')) item.popularity = cells.value('popularity', parsers.number);
  readWeighing(cells, parsers, item);
  readMinimumAge(cells, parsers, item);
}

export function readTitle(cells: Cells): string | undefined {
  return cells.value('title', withoutEntities)?.replace(/\s+/g, ' ').trim();
}

function readName(cells: Cells, field: Field): string | undefined {
  const text = cells.optionalText(field);
  return text && withoutEntities(text);
}

/** Products that all have "N/A", or a till's 0, for a group are not variants of each other. */
function readOptionalCode(cells: Cells, field: Field): string | undefined {
  return (cells.optionalText(field) ?? '0') === '0' ? undefined : cells.value(field, parseCode);
}

/** A path, or a number that a spreadsheet may have formatted. */
function parseGoogleCategory(text: string): string {
  const number = plainDigits(text);
  return /^\d[\d.,'’\s]{0,15}$/.test(number) ? number.replace(/[.,](0|00|0{4,})$/, '').replace(/\D/g, '') : text;
}

function readCategory(cells: Cells): string | undefined {
  const levels = [readName(cells, 'department'), readName(cells, 'product_type')].flatMap(
    (path) => path?.split('>') ?? [],
  );
  const names = levels.map((level) => level.trim()).filter((name, index, all) => name && name !== all[index - 1]);
  return names.join(' > ') || undefined;
}

function readWeighing(cells: Cells, parsers: Parsers, item: Partial<Item>): void {
  const isWeighed = cells.value('weighed', parseBoolean);
  const localUnit = parsers.shop.settings.country === 'US' ? 'lb' : 'kg';
  // Other weights have had the file refused.
  const inHeader = cells.headerUnit(cells.text('price') ? 'price' : 'price_cents') as SoldBy | undefined;
  const unit: SoldBy | undefined =
    cells.value('sold_by', parseSoldBy) ??
    cells.value('price', parsers.price)?.per ??
    (isWeighed === false ? undefined : (inHeader ?? (isWeighed && localUnit)));
  const earlier = item.soldBy;
  if (unit || cells.has('sold_by') || cells.has('weighed')) item.soldBy = unit === 'each' ? undefined : unit;
  const { soldBy } = item;
  if (!soldBy) item.averageWeight = undefined;
  else if (cells.has('average_weight')) {
    const bareUnit = cells.headerUnit('average_weight') ?? soldBy;
    item.averageWeight =
      cells.value('average_weight', (text) => parseWeight(text, bareUnit, soldBy, parsers)) || undefined;
  } else if (earlier && earlier !== soldBy && item.averageWeight) {
    item.averageWeight = weightIn(soldBy, item.averageWeight, UNITS[earlier]);
  }
}

function parseWeight(text: string, bareUnit: WeightUnit, soldBy: 'lb' | 'kg', parsers: Parsers): number {
  const measure = parseMeasure(text);
  const { value, unit } =
    measure?.unit.dimension === 'mass' ? measure : { value: parsers.number(text), unit: UNITS[bareUnit] };
  const weight = weightIn(soldBy, value, unit);
  if (value < 0 || weight > 1000) throw new BadValue(`is not a weight from 0 to 1000 ${soldBy}`);
  return weight;
}

/** Alcohol and tobacco are restricted even where the file gives no age, or the 0 that tills write for none. */
function readMinimumAge(cells: Cells, parsers: Parsers, item: Partial<Item>): void {
  if (cells.has('minimum_age')) {
    item.minimumAge = cells.value('minimum_age', (text) => parsers.count(text.replace(/\+$/, ''))) || undefined;
    if ((item.minimumAge ?? 0) > 99) cells.refuse('minimum_age', 'is not an age');
  }
  const isFlagged = cells.value('alcoholic', parseBoolean) || cells.value('tobacco', parseBoolean);
  if (isFlagged || restrictedByCategory(item)) item.minimumAge ||= legalAge(parsers.shop.settings.country);
}
