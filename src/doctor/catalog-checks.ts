import type { Hints } from '../locations/place.ts';
import { CAPABILITY } from '../ucp.ts';
import { type Check, type CheckGroup, fail, failOnAny, needs, reader, skip, warn } from './check.ts';
import { type Choice, type Examination, messagesOf } from './examination.ts';
import { NO_POSTAL_CODE, postalCodeOf } from './location-checks.ts';
import { Products, type Variant } from './shapes.ts';

const RECIPE = ['salted butter', 'garlic', 'yellow onion', 'whole peeled tomatoes', 'pasta'];
/** Tried when the shop sells nothing of the recipe. */
const STAPLES = ['milk', 'bread', 'eggs', 'rice', 'water', 'coffee', 'apples', 'cheese'];
const STOCK_UP = 'Load stores, products and stock, or name things that the shop sells with --item.';

const readProducts = reader(Products);

function isAvailable({ availability }: Variant): boolean {
  return availability?.available !== false && !/^(out_of_stock|discontinued)$/.test(availability?.status ?? '');
}

/** The hint that an agent would send: a saved address, else a store, else a postal code. */
function contextOf({ found: { places, store }, options }: Examination): Hints {
  const address = options.postalCode ? undefined : places?.buyer_address_locations?.[0];
  if (address) return { buyer_address_location: address.id };
  return store ? { location: store.id } : { postal_code: options.postalCode };
}

async function choose(exam: Examination, queries: string[]): Promise<Choice[]> {
  const choices = new Map<string, Choice>();
  for (const query of queries) {
    const reply = await exam.call('search_catalog', { query, context: contextOf(exam) });
    if (reply.ucp?.status === 'error') fail(`The search for "${query}" failed: ${messagesOf(reply)}`, STOCK_UP);
    const { products } = readProducts(`the reply for "${query}"`, reply);
    const product = products.find(({ variants }) => variants.some(isAvailable));
    const variant = product?.variants.find(isAvailable);
    if (product && variant) choices.set(variant.id, { query, product, variant });
  }
  return [...choices.values()];
}

const search: Check = {
  id: 'catalog.search',
  title: 'A search finds products that can be bought',
  fix: "Give each product and variant UCP's required fields.",
  async run(exam) {
    exam.require(CAPABILITY.catalogSearch);
    const { items } = exam.options;
    let choices = await choose(exam, items ?? RECIPE);
    if (choices.length === 0 && !items) choices = await choose(exam, STAPLES);
    if (choices.length === 0) {
      fail(`Nothing in stock was found for ${(items ?? [...RECIPE, ...STAPLES]).join(', ')}.`, STOCK_UP);
    }
    Object.assign(exam.found, { choices, context: contextOf(exam) });
    return choices.map(({ query, variant }) => `${query} → ${variant.title}`).join('; ');
  },
};

const units: Check = {
  id: 'catalog.units',
  title: 'The first variant is a piece or a pack',
  fix: 'Offer a piece or a fixed pack first. Google sends no unit, so its "1" would be the smallest step of a weight.',
  run({ found }) {
    failOnAny(
      needs(found.choices, 'a product').map(({ variant: { title, quantity_unit: unit } }) => {
        const isFractional = unit !== undefined && ((unit.scale ?? 0) > 0 || (unit.increment ?? 1) > 1);
        return isFractional && `"${title}" is counted in steps of ${unit.unit}.`;
      }),
    );
  },
};

const delivery: Check = {
  id: 'catalog.delivery',
  title: 'A search for delivery to a postal code works',
  fix: 'Take context.postal_code to mean delivery there.',
  async run(exam) {
    const [{ query }] = needs(exam.found.choices, 'a product') as [Choice];
    const code = postalCodeOf(exam);
    // With none to try, any will do to learn that the shop delivers nowhere.
    const context = { postal_code: code ?? '0' };
    const reply = await exam.call('search_catalog', { query, context }).catch((error) => {
      throw code ? error : skip(NO_POSTAL_CODE);
    });
    const objection = reply.messages?.find((message) => message.type !== 'info' && message.code?.includes('deliver'));
    if (!code && objection?.code !== 'delivery_not_supported') skip(NO_POSTAL_CODE);
    if (objection || readProducts('the reply', reply).products.length === 0) {
      const fix = 'Agents assume delivery. Give a store a delivery area, or name a --postal-code that is in one.';
      warn(objection?.content ?? `"${query}" was not found for ${code}.`, fix);
    }
    return code;
  },
};

const overRest: Check = {
  id: 'catalog.rest',
  title: 'REST finds the same product as MCP',
  fix: 'Serve POST /catalog/search below the REST endpoint from the same catalog, or take REST out of the profile.',
  async run(exam) {
    const [{ query, variant }] = needs(exam.found.choices, 'a product') as [Choice];
    if (!exam.endpoint('rest') || !exam.endpoint('mcp')) skip('only one of them is offered');
    if (exam.options.transport === 'rest') skip('the whole flow ran over REST');
    const reply = await exam.client('rest').call('search_catalog', { query, context: exam.found.context });
    const variants = readProducts('the reply', reply).products.flatMap((product) => product.variants);
    if (!variants.some(({ id, price }) => id === variant.id && price.amount === variant.price.amount)) {
      fail(`Over REST, "${query}" does not give "${variant.title}" at the same price.`);
    }
  },
};

export const CATALOG_CHECKS: CheckGroup = { name: 'Catalog', checks: [search, units, delivery, overRest] };
