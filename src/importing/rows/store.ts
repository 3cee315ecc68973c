import timeZoneAt from '@photostructure/tz-lookup';
import { IANAZone } from 'luxon';
import { countryCode, normalPostalCode, pointOfPostalCode } from '../../locations/places.ts';
import { type Address, type Amenity, type Store, WEEKDAYS } from '../../locations/store.ts';
import type { Settings } from '../../settings/schema.ts';
import { BadValue } from '../values/bad-value.ts';
import { parseShifts, parseSpecialHours } from '../values/hours.ts';
import { parseNumber } from '../values/numbers.ts';
import { oneOf, parseBoolean, splitList } from '../values/words.ts';
import type { Cells } from './cells.ts';

export const METRES = { km: 1000, mi: 1609.344, m: 1 };
const MORE_ADDRESS_LINES = ['address_line_2', 'address_line_3', 'address_line_4', 'address_line_5'] as const;

const parseAmenity = oneOf<Amenity>('a list of parking, wi-fi, curbside pickup and in-store pickup', [
  ['parking', 'parking freeparking'],
  ['wi_fi', 'wifi freewifi'],
  ['curbside_pickup', 'curbsidepickup curbside kerbsidepickup'],
  ['in_store_pickup', 'instorepickup'],
]);

/** The store that a row describes, laid over `base` where the file is a delta. */
export function readStore(cells: Cells, id: string, settings: Settings, base: Store | undefined): Store {
  const name = cells.has('business_name') ? cells.text('business_name')?.replace(/\s+/g, ' ') : base?.name;
  if (!name) cells.refuse('business_name', 'is empty, and a store needs a name');
  const store: Store = { timeZone: settings.time_zone, pickup: true, ...base, id, name };
  const country = cells.value('country', parseCountry) ?? base?.address?.address_country ?? settings.country;
  store.address = readAddress(cells, country, base?.address);
  if (cells.has('latitude') || cells.has('longitude')) store.geo = readPoint(cells);
  if (cells.has('primary_phone')) store.phone = cells.text('primary_phone');
  if (cells.has('pickup')) store.pickup = cells.value('pickup', parseBoolean) ?? true;
  if (cells.has('amenities')) store.amenities = cells.value('amenities', (text) => splitList(text).map(parseAmenity));
  if (cells.has('special_hours')) store.exceptionHours = cells.value('special_hours', parseSpecialHours);
  if (cells.has('delivery_radius')) store.deliveryRadius = cells.value('delivery_radius', parseRadius) || undefined;
  if (cells.has('delivery_postal_codes')) {
    store.deliveryPostalCodes = cells.value('delivery_postal_codes', (text) => parsePostalCodes(text, country));
  }
  store.hours = readHours(cells, base);

  const point = store.geo ?? pointOfPostalCode(country, store.address?.postal_code ?? '');
  if (store.deliveryRadius && !point) cells.refuse('delivery_radius', "needs the store's latitude and longitude");
  if (!base || cells.has('time_zone')) {
    const located = point ? timeZoneAt(point.latitude, point.longitude) : settings.time_zone;
    store.timeZone = cells.value('time_zone', parseTimeZone) ?? located;
  }
  return store;
}

function readAddress(cells: Cells, country: string, base: Address | undefined): Address | undefined {
  const address = { ...base };
  if (cells.has('address_line_1')) address.street_address = cells.text('address_line_1');
  if (cells.has('address_line_2')) {
    address.extended_address = MORE_ADDRESS_LINES.flatMap((line) => cells.texts(line)).join(', ') || undefined;
  }
  if (cells.has('locality')) address.address_locality = cells.text('locality');
  if (cells.has('administrative_area')) address.address_region = cells.text('administrative_area');
  if (cells.has('postal_code')) address.postal_code = cells.value('postal_code', (text) => withZeros(text, country));
  const isGiven = Object.values(address).some(Boolean) || cells.text('country');
  return isGiven ? { ...address, address_country: country } : undefined;
}

function readPoint(cells: Cells): Store['geo'] {
  const degrees = (field: 'latitude' | 'longitude', limit: number): number | undefined =>
    cells.value(field, (text) => {
      const value = parseNumber(text, text.includes(',') ? ',' : '.');
      if (Math.abs(value) > limit) throw new BadValue(`is not between -${limit} and ${limit}`);
      return value;
    });
  const [latitude, longitude] = [degrees('latitude', 90), degrees('longitude', 180)];
  if (!latitude && !longitude) return undefined;
  if (latitude === undefined) cells.refuse('latitude', 'is empty, though the row has a longitude');
  if (longitude === undefined) cells.refuse('longitude', 'is empty, though the row has a latitude');
  return { latitude, longitude };
}

/** An empty day is closed, but a week of empty days means that the hours are not known. */
function readHours(cells: Cells, base: Store | undefined): Store['hours'] {
  const hours = WEEKDAYS.flatMap((day) =>
    cells.has(`${day}_hours`)
      ? (cells.value(`${day}_hours`, parseShifts) ?? []).map((shift) => ({ day, ...shift }))
      : (base?.hours ?? []).filter((shift) => shift.day === day),
  );
  const isStated = WEEKDAYS.some((day) => (cells.has(`${day}_hours`) ? cells.text(`${day}_hours`) : base?.hours));
  return isStated ? hours : undefined;
}

function parseCountry(text: string): string {
  const code = countryCode(text);
  if (!code) throw new BadValue('is not a country. Write its two-letter code, such as US');
  return code;
}

function parseTimeZone(text: string): string {
  if (!IANAZone.isValidZone(text)) throw new BadValue('is not an IANA time zone, such as America/Chicago');
  return text;
}

function parseRadius(text: string): number {
  const [, number, unit] = /^([\d.,]+)\s*(km|kilomet|mi|m)[a-z]*\.?$/i.exec(text) ?? [];
  if (text === '0') return 0;
  if (!number || !unit) throw new BadValue('is not a distance with its unit, such as 8 km or 5 mi');
  const metres = METRES[unit.toLowerCase().replace('kilomet', 'km') as keyof typeof METRES];
  return Math.round(parseNumber(number, undefined) * metres);
}

/** Spreadsheets drop the leading zeros of postal codes that have a fixed number of digits. */
function withZeros(code: string, country: string): string {
  const digits = /^(US|DE|FR|IT|ES|FI|MX)$/.test(country) ? 5 : /^(AU|NZ|NO)$/.test(country) ? 4 : 0;
  return /^\d{3,4}$/.test(code) ? code.padStart(digits, '0') : code;
}

function parsePostalCodes(text: string, country: string): string[] {
  const codes = splitList(country === 'US' ? text.replace(/\s+/g, ',') : text).map((code) =>
    normalPostalCode(country, code.length > 3 ? withZeros(code, country) : code),
  );
  const bad = codes.find((code) => !(country === 'US' ? /^(\d{5}|\d{0,5}\*)$/ : /^[A-Z\d -]{0,10}\*?$/).test(code));
  if (bad) throw new BadValue(`has ${bad}, which is neither a postal code nor a prefix such as 606*`);
  return codes;
}
