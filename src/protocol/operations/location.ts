import { LookupLocationsRequest, lookupLocations } from '../../browsing/lookup-locations.ts';
import { SearchLocationsRequest, searchLocations } from '../../browsing/search-locations.ts';
import { CAPABILITY, SCOPE } from '../../ucp.ts';
import { type Operation, operation } from '../operation.ts';

export const LOCATION_OPERATIONS: Operation[] = [
  operation({
    name: 'search_locations',
    title: 'Find stores',
    description:
      "Call this first. With no arguments it gives a linked shopper's saved stores and delivery addresses, preferred " +
      'first, or else a list of stores. To find stores near a postal code, set serves.address.postal_code. Then pass ' +
      'the chosen id in the context of every catalog and cart call.',
    capability: CAPABILITY.locationSearch,
    scopes: [SCOPE.locationSearch],
    method: 'POST',
    path: '/locations/search',
    input: { container: 'location', schema: SearchLocationsRequest },
    list: 'locations',
    effect: 'reads',
    run: ({ visit, input }) => searchLocations(visit, input),
  }),
  operation({
    name: 'lookup_locations',
    title: 'Look up stores and addresses',
    description: "Gives the name, address and hours of stores, and the linked shopper's saved addresses, by their ids.",
    capability: CAPABILITY.locationLookup,
    scopes: [SCOPE.locationLookup],
    method: 'POST',
    path: '/locations/lookup',
    input: { container: 'location', schema: LookupLocationsRequest },
    list: 'locations',
    effect: 'reads',
    run: ({ visit, input }) => lookupLocations(visit, input),
  }),
];
