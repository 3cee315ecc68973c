import type { JSX } from 'preact';
import { demoShoppers } from '../../accounts/demo-shoppers.ts';
import { SAMPLE_RECIPE, type Trial, TrialRequest, tryShopping } from '../../agent/trial.ts';
import { NoSuchThing, UserError } from '../../errors.ts';
import type { Shopper } from '../../identity/shoppers.ts';
import { validator } from '../../validation.ts';
import { type Desk, type Screen, useDesk } from '../desk.ts';
import { Form, Input, type Options, Select, Submit } from '../ui/form.tsx';
import { Brand, Document, Outcome, Page } from '../ui/page.tsx';
import { Card, Empty } from '../ui/parts.tsx';
import { TrialResult } from './trial-result.tsx';

const LEAD = 'Paste a recipe or a list, and see the products and the cart that an agent would get.';

const validRequest = validator(TrialRequest);

function requestOf({ form }: Desk): object {
  // A list pasted from a web page has bullets, and headings such as "For the sauce:".
  const items = form
    .lines('items')
    .map((line) => line.replace(/^([-*·]\s+|[•▢☐]\s*)/u, ''))
    .filter((line) => line && !line.endsWith(':'));
  return { items, store: form.text('store'), postal_code: form.text('postal_code'), shopper: form.text('shopper') };
}

/** `shoppers` are the only ones that a visitor may act for. Staff may name any. */
function Workbench({ trial, shoppers }: { trial?: Trial; shoppers?: Shopper[] }): JSX.Element {
  const desk = useDesk();
  const { shop, form } = desk;
  const stores = shop.stores.all.filter((store) => store.pickup).map(({ id, name }) => [id, name] as const);
  const people: Options = shoppers?.map(({ email = '' }) => [email, email]) ?? [];
  return (
    <div class="workbench">
      <Card>
        <Form action="try" at={`${desk.here()}#result`}>
          <Input
            name="items"
            label="One ingredient on each line"
            rows={8}
            value={form.text('items') ?? SAMPLE_RECIPE}
            required
          />
          <Select
            name="store"
            label="Collect at"
            options={[['', 'Let the agent choose'], ...stores]}
            value={form.text('store')}
          />
          <Input name="postal_code" label="Or deliver to postal code" value={form.text('postal_code')} />
          {shoppers ? (
            <Select
              name="shopper"
              label="Shop as"
              options={[['', 'A guest'], ...people]}
              value={form.text('shopper')}
            />
          ) : (
            <Input
              name="shopper"
              label="Shop as"
              type="email"
              placeholder="A guest, or a shopper's e-mail"
              value={form.text('shopper')}
            />
          )}
          <Submit icon="sparkles">Shop like an agent</Submit>
        </Form>
      </Card>
      <div class="stack" id={trial && 'result'}>
        {trial ? (
          <TrialResult trial={trial} />
        ) : (
          <Card>
            <Empty icon="shopping-cart" title="The cart appears here">
              An agent searches once for each line and takes the first product. Nothing is ordered.
            </Empty>
          </Card>
        )}
      </div>
    </div>
  );
}

function staffPage(trial?: Trial): JSX.Element {
  return (
    <Page title="Try it" lead={LEAD}>
      <Workbench trial={trial} />
    </Page>
  );
}

const forStaff: Screen = {
  path: '/admin/try',
  show: () => staffPage(),
  actions: { try: async (desk) => staffPage(await desk.call<Trial>('try_shopping', { body: requestOf(desk) })) },
};

async function openShoppers({ services, shop }: Desk): Promise<Shopper[]> {
  if (!shop.sandbox) throw new NoSuchThing('Only a sandbox has this page.');
  return demoShoppers(services);
}

function visitorPage(shoppers: Shopper[], trial?: Trial): JSX.Element {
  return (
    <Document title="Try it">
      <main class="workspace alone">
        <Brand href="/" />
        <div>
          <h1>Shop like an AI agent</h1>
          <p class="lead">{LEAD}</p>
        </div>
        <Outcome />
        <Workbench trial={trial} shoppers={shoppers} />
      </main>
    </Document>
  );
}

const forVisitors: Screen = {
  path: '/try',
  openTo: 'anyone',
  show: async (desk) => visitorPage(await openShoppers(desk)),
  actions: {
    async try(desk) {
      const shoppers = await openShoppers(desk);
      const request = validRequest(requestOf(desk));
      if (request.shopper && !shoppers.some(({ email }) => email === request.shopper)) {
        throw new UserError("Choose one of the demo's shoppers.");
      }
      return visitorPage(shoppers, await tryShopping(desk.services, request, desk.request.ip));
    },
  },
};

export const TRY_SCREENS: Screen[] = [forStaff, forVisitors];
