import { WEEKDAYS } from '../../locations/store.ts';
import { FIELDS, type Field, headerKey } from '../fields.ts';
import type { ImportKind } from '../report.ts';

/*
 * What tills and people call each field, as `headerKey` spells it, the likeliest first. These are only ever
 * suggested: "Price 2" or "Description" can mean several things, and the grocer says which.
 */

const ITEM = '(item|product|prod|article|variant)';
const AMOUNT = '(amount|amt|usd|eur|gbp|cad)?';
const SALE = '(sale|promo|promotion|special|tpr|offer|ad)';

const STORE_CODE = '(store|shop|location|branch|site|outlet)(id|no|nr|num|number|code)';

const GOODS: Partial<Record<Field, string[]>> = {
  store_code: [STORE_CODE, 'store|shop|branch|filiale'],
  id: [
    `${ITEM}?sku(id|code|number)?`,
    `${ITEM}(id|code|no|nr|num|number)`,
    'artikelnummer|artnr|code|ref|referen(ce|cia)',
  ],
  gtin: [`${ITEM}?(upc|ean|barcode|scancode|gtin)(a|13|12|code|number|plu|ean)?`, 'plu(code|upc|number)?'],
  title: [
    `${ITEM}?(name|title)`,
    `${ITEM}(description|desc)`,
    '(pos|short|receipt)?(description|desc)',
    'item|product|bezeichnung|artikel(name)?|nombre|producto|nom|d[ée]signation|libell[ée]',
  ],
  description: ['(long|full|web)(description|desc)|details'],
  price: [
    `(normal|regular|reg|retail|selling|sell|shelf|base|default)(price|retail)${AMOUNT}`,
    `(${ITEM}|unit|current|active)?price${AMOUNT}|retail`,
    'preis|vk(preis)?|prix|precio|pvp|prezzo|prijs|pris',
    // Last, since beside another price it is the shelf's comparison.
    `price${AMOUNT}((per)?(lb|kg|kilo)|perpound)`,
  ],
  price_multiple: ['(normal|regular|reg|retail)?(price|retail)(multiple|mult|qty|quantity|divider|split)|multiple'],
  sale_price: [`${SALE}(price|retail)${AMOUNT}|tpr`],
  sale_price_multiple: [`${SALE}(price|retail)?(multiple|mult|qty|quantity)`],
  sale_start: [`${SALE}(price)?(start|starts|from|begin)(date)?`],
  sale_end: [`${SALE}(price)?(end|ends|to|until)(date)?`],
  member_price: [`(member|loyalty|card|club)s?price${AMOUNT}`],
  quantity: [
    '(qty|quantity|stock|units)?(onhand|oh)(qty|quantity)?|qoh|boh',
    '(current)?(qty|stock|inventory)(level|count|qty|quantity)?|bestand',
  ],
  availability: ['(is)?instock|stockstatus'],
  instore_product_location: ['aisle(no|number)?|shelf(location)?|bin'],
  brand: ['manufacturer|marke|marque|marca'],
  size: [`(${ITEM}|pack|package|unit)size|size(description|desc)`],
  size_uom: ['sizeunit(ofmeasure)?|uom'],
  department: ['(dept|department)(name|description|desc)?'],
  product_type: [`${ITEM}?categor(y|ies)(name|description|desc)?`, 'sub(dept|department)(name)?|warengruppe|kategorie'],
  image_link: [`${ITEM}?(image|photo|picture)s?(url|src|file|name)?`],
  sold_by: ['(sell|selling|sale|price|pricing)(by|unit|uom)'],
  weighed: ['(is)?(scale|scaled|scalable|weighted|weighable|byweight|soldbyweight|randomweight)(item|flag)?'],
  average_weight: ['(avg|approx)(weight|wt)'],
  tax_class: ['tax(code|category|group|plan)|vat(code|class)'],
  deposit: [`(bottle|container)?deposit${AMOUNT}|crv|pfand`],
  minimum_age: ['minage|age(limit|restriction|required)?'],
  alcoholic: ['(is)?alcohol(flag)?'],
  snap_eligible: ['(snap|ebt|foodstamps?|foodstampable|fs)(eligible|flag|item)?'],
  popularity: ['movement|unitssold'],
  max_quantity: ['maxqty|(purchase|qty)limit'],
};

const DAY_NAMES = [
  'mon(day)?|montag|lundi|lunes',
  'tue(s|sday)?|dienstag|mardi|martes',
  'wed(nesday)?|mittwoch|mercredi|miércoles',
  'thu(rs?|rsday)?|donnerstag|jeudi|jueves',
  'fri(day)?|freitag|vendredi|viernes',
  'sat(urday)?|samstag|samedi|sábado',
  'sun(day)?|sonntag|dimanche|domingo',
];

const STORES: Partial<Record<Field, string[]>> = {
  store_code: [STORE_CODE, 'id|code|geschäftscode|codede(magasin|létablissement)|códigodetienda', 'store|shop'],
  business_name: [
    '(store|shop|location|branch)?name|unternehmensname|nomdelentreprise|nombredelaempresa',
    'store|shop',
  ],
  address_line_1: ['(street|streetaddress|address|adresszeile|adresse|lignedadresse|dirección)1?'],
  address_line_2: ['(street|address|adresszeile|lignedadresse)2'],
  locality: ['city|town|ort|stadt|ville|localité|localidad|ciudad'],
  administrative_area: ['state|province|region|county|stateprovince|bundesland|provincia'],
  country: ['countrycode|land(region)?|pays(région)?|país(región)?'],
  postal_code: ['zip(code|postalcode)?|plz|postleitzahl|codepostal|códigopostal'],
  latitude: ['lat|breitengrad|latitud'],
  longitude: ['lng|lon|long|längengrad|longitud'],
  primary_phone: ['(main)?(phone|telephone|tel|telefon|téléphone|teléfono)(number|nummer|principal)?'],
  time_zone: ['tz'],
  ...Object.fromEntries(
    WEEKDAYS.map((day, index) => [
      `${day}_hours`,
      [`(öffnungszeiten|horaires|horario)?(am|du|del)?(${DAY_NAMES[index]})(hours)?`],
    ]),
  ),
};

function compile(kind: ImportKind): [Field, RegExp][] {
  const patterns = Object.entries(kind === 'stores' ? STORES : GOODS) as [Field, string[]][];
  return patterns
    .filter(([field]) => field in FIELDS[kind])
    .flatMap(([field, names]) => names.map((name): [Field, RegExp] => [field, new RegExp(`^(${name})$`)]));
}

const PATTERNS = { stores: compile('stores'), products: compile('products'), inventory: compile('inventory') };

/** A field for each header that suggests one. No field is suggested twice, nor one that is `taken`. */
export function suggestFields(kind: ImportKind, headers: string[], taken: (Field | null)[] = []): Map<string, Field> {
  const keys = headers.map((header) => headerKey(header.replace('#', 'no')));
  const suggested = new Map<string, Field>();
  const used = new Set(taken);
  for (const [field, pattern] of PATTERNS[kind]) {
    if (used.has(field)) continue;
    const header = headers.find((name, place) => pattern.test(keys[place] as string) && !suggested.has(name));
    if (header === undefined) continue;
    suggested.set(header, field);
    used.add(field);
  }
  return suggested;
}
