import Type, { type Static } from 'typebox';
import { type Option, optionsOf } from '../catalog/options.ts';
import type { Variant } from '../catalog/product.ts';
import { InvalidInput } from '../errors.ts';
import { type JsonMembers, joinMembers, membersOf } from '../json-members.ts';
import { type Failure, notFound, unlessEmpty } from '../messages.ts';
import { Id, unused } from '../shop/request-fields.ts';
import { noStores, type Visit } from '../shop/visit.ts';
import { CatalogRequest, isOffered, offeredVariants, openShelves } from './catalog-filters.ts';
import { ProductViews, productNotices } from './product-view.ts';

export const GetProductRequest = Type.Object({
  id: Type.String({ maxLength: 255, description: 'A product id or a variant id.' }),
  selected: Type.Optional(
    Type.Array(Type.Object({ name: Id, label: Id, id: unused('string') }), {
      maxItems: 20,
      description: 'Chosen options, such as a Size.',
    }),
  ),
  preferences: Type.Optional(
    Type.Array(Id, { maxItems: 20, description: 'Option names; the last is given up first when nothing matches.' }),
  ),
  ...CatalogRequest.properties,
});

type Request = Static<typeof GetProductRequest>;
type Selection = Map<Option, string>;

export function getProduct(outside: Visit, request: Request): JsonMembers | Failure {
  const shelves = openShelves(outside, request);
  if (!shelves) return noStores();
  const { visit } = shelves;
  const { range } = visit.shop.catalog;
  const named = range.variant(request.id);
  const product = named?.product ?? range.product(request.id);
  const carried = product ? offeredVariants({ ...shelves, accepts: undefined }, product) : [];
  // An item with no group shares its id with its product, and then the id chooses no variant.
  const exact = named && (named.id !== product?.id || named.item !== product.lead) ? named : undefined;
  if (!product || carried.length === 0 || (exact && !carried.includes(exact))) {
    return notFound(`This store has no product with the id ${request.id}.`);
  }

  const options = optionsOf(product);
  const asked = exact ? selectionOf(exact, options) : relax(readSelection(request, options), carried);
  const variants = (exact ? [exact, ...carried.filter((variant) => variant !== exact)] : carried).filter(
    (variant) => matches(variant, asked) && isOffered(shelves, variant),
  );
  const [featured] = variants;
  if (!featured) return notFound(`No variant of ${product.title} passes the filters.`);

  const selection = asked.size > 0 ? asked : selectionOf(featured, options);
  const signals = (option: Option, label: string): object => {
    const fitting = carried.filter((variant) => matches(variant, new Map(selection).set(option, label)));
    return { label, exists: fitting.length > 0, available: fitting.some((variant) => visit.till.canSell(variant)) };
  };
  const choice = {
    options: unlessEmpty(
      options.map((option) => ({ name: option.name, values: option.values.map((label) => signals(option, label)) })),
    ),
    selected: unlessEmpty(Array.from(selection, ([{ name }, label]) => ({ name, label }))),
  };
  return joinMembers(
    `"product":{${new ProductViews(visit).of(product, variants, { choice })}}`,
    membersOf({ messages: unlessEmpty([...shelves.messages, ...productNotices(variants, '$.product')]) }),
  );
}

function selectionOf(variant: Variant, options: Option[]): Selection {
  return new Map(options.map((option) => [option, option.labels.get(variant) as string]));
}

function matches(variant: Variant, selection: Selection): boolean {
  return [...selection].every(([option, label]) => option.labels.get(variant) === label);
}

/** The request's choices that exist, the one that matters most first. */
function readSelection({ selected = [], preferences = [] }: Request, options: Option[]): Selection {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  if (new Set(selected.map(({ name }) => name.toLowerCase())).size < selected.length) {
    throw new InvalidInput('$.selected', 'may name each option only once.');
  }
  const priority = (name: string): number => [...preferences, name].findIndex((preferred) => same(preferred, name));
  const selection: Selection = new Map();
  for (const { name, label } of selected.toSorted((a, b) => priority(a.name) - priority(b.name))) {
    const option = options.find((candidate) => same(candidate.name, name));
    const value = option?.values.find((candidate) => same(candidate, label));
    if (option && value) selection.set(option, value);
  }
  return selection;
}

function relax(selection: Selection, variants: Variant[]): Selection {
  if (variants.some((variant) => matches(variant, selection))) return selection;
  return relax(new Map([...selection].slice(0, -1)), variants);
}
