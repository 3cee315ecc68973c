import {
  ADDRESS_REQUIRED,
  NO_ADDRESSES_SAVED,
  NO_STORES_SAVED,
  PICKUP_NOT_SUPPORTED,
} from '../browsing/search-locations.ts';
import { MAX_SAVED_PLACES } from '../locations/saved-places.ts';
import type { Message } from '../messages.ts';
import { CAPABILITY } from '../ucp.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader, skip } from './check.ts';
import { type Examination, messagesOf } from './examination.ts';
import { type Location, Locations, type Reply } from './shapes.ts';

const FIXED_MESSAGES = [PICKUP_NOT_SUPPORTED, NO_STORES_SAVED, NO_ADDRESSES_SAVED, ADDRESS_REQUIRED];

export const NO_POSTAL_CODE = 'needs --postal-code, since no store or address has one';

const readLocations = reader(Locations);

function says({ messages = [] }: Reply, { code }: Message): boolean {
  return messages.some((message) => message.code === code);
}

/** The postal code to shop at: the one given, else that of a saved address or of a store. */
export function postalCodeOf({ options, found: { places } }: Examination): string | undefined {
  const known = [...(places?.buyer_address_locations ?? []), ...(places?.locations ?? [])];
  return options.postalCode ?? known.find(({ address }) => address?.postal_code)?.address?.postal_code;
}

const search: Check = {
  id: 'locations.search',
  title: 'An empty search gives stores or saved addresses',
  fix: 'Answer an empty search_locations with a locations list, each entry having an id and a name.',
  async run(exam) {
    exam.require(CAPABILITY.locationSearch);
    const places = readLocations('the reply', await exam.call('search_locations', {}));
    if (places.ucp?.status === 'error' && !says(places, ADDRESS_REQUIRED)) fail(`It failed: ${messagesOf(places)}`);
    const { locations, buyer_address_locations: addresses = [] } = places;
    Object.assign(exam.found, { places, store: locations[0] });
    if (!exam.options.token && addresses.length > 0) {
      fail('A caller with no token was given saved addresses.', "Give addresses only to their own shopper's token.");
    }
    return `stores: ${locations.length}, saved addresses: ${addresses.length}`;
  },
};

const messages: Check = {
  id: 'locations.messages',
  title: "The guide's fixed messages are there, word for word",
  fix: "Send them exactly as the grocery guide prints them, untranslated. Google's agent matches their words.",
  run({ found, options }) {
    const places = needs(found.places, 'the location search');
    const sent = FIXED_MESSAGES.filter((message) => says(places, message));
    failOnAny(
      sent.map(({ type, code, content, severity }) => {
        const given = places.messages?.find((message) => message.code === code);
        if (given?.content !== content) return `${code} must read: "${content}"`;
        const isSameKind = given.type === type && (!severity || given.severity === severity);
        return !isSameKind && `${code} must be of type ${type}${severity ? `, with severity ${severity}` : ''}.`;
      }),
    );
    if (says(places, ADDRESS_REQUIRED)) {
      if (places.ucp?.status !== 'error') fail(`${ADDRESS_REQUIRED.code} must come with ucp.status "error".`);
    } else if (options.token) {
      const isExplained = says(places, NO_STORES_SAVED) || says(places, PICKUP_NOT_SUPPORTED);
      const hasNoAddress = !places.buyer_address_locations?.length;
      failOnAny([
        places.locations.length === 0 && !isExplained && `No store came, and no ${NO_STORES_SAVED.code}.`,
        hasNoAddress && !says(places, NO_ADDRESSES_SAVED) && `No address came, and no ${NO_ADDRESSES_SAVED.code}.`,
      ]);
    }
    if (sent.length === 0) skip('none was due; a --token of a shopper with nothing saved brings them out');
    return sent.map(({ code }) => code).join(', ');
  },
};

const nearby: Check = {
  id: 'locations.nearby',
  title: 'A postal code finds stores for pickup',
  fix: 'Answer serves.address.postal_code with the stores that can serve that postal code, the best first.',
  async run(exam) {
    const places = needs(exam.found.places, 'the location search');
    if (says(places, PICKUP_NOT_SUPPORTED)) skip('the shop only delivers');
    const code = exam.options.postalCode ?? exam.found.store?.address?.postal_code ?? postalCodeOf(exam);
    if (!code) skip(NO_POSTAL_CODE);
    const serves = { address: { postal_code: code } };
    const { locations } = readLocations('the reply', await exam.succeed('search_locations', { serves }));
    const store = locations[0] ?? fail(`No store was found for ${code}.`);
    if (exam.options.postalCode || !exam.found.store) exam.found.store = store;
    return `${store.name} for ${code}`;
  },
};

async function lookUp(
  exam: Examination,
  { id }: Location,
  list: 'locations' | 'buyer_address_locations',
): Promise<void> {
  exam.require(CAPABILITY.locationLookup);
  const reply = readLocations('the reply', await exam.succeed('lookup_locations', { ids: [id] }));
  if (!reply[list]?.some((location) => location.id === id)) fail(`The lookup of ${id} did not give it in ${list}.`);
}

const lookup: Check = {
  id: 'locations.lookup',
  title: 'A store can be looked up by its id',
  fix: 'Make lookup_locations resolve every id that search_locations gives. Agents need it to show a cart.',
  run: (exam) => lookUp(exam, needs(exam.found.store, 'a store'), 'locations'),
};

const addresses: Check = {
  id: 'locations.addresses',
  title: 'Saved addresses are listed and can be looked up',
  fix: `List ${MAX_SAVED_PLACES} at most in buyer_address_locations, and resolve their ids in lookup_locations.`,
  async run(exam) {
    needs(exam.options.token, '--token');
    const saved = needs(exam.found.places, 'the location search').buyer_address_locations ?? [];
    if (saved.length > MAX_SAVED_PLACES) fail(`There are ${saved.length} of them.`);
    await lookUp(exam, saved[0] ?? skip('this shopper has none'), 'buyer_address_locations');
  },
};

export const LOCATION_CHECKS: CheckGroup = {
  name: 'Locations',
  checks: [search, messages, nearby, lookup, addresses],
};
